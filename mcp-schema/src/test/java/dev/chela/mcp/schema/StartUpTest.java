package dev.chela.mcp.schema;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StartUpTest {
  private static final String PROGRAM =
      """
      import dev.chela.mcp.protocol.*;
      import dev.chela.mcp.schema.*;
      import java.util.List;

      interface Shop {
        /** @param sku the code */
        record Item(String sku, int quantity) {}

        /** Places an order. */
        void place(int customer, List<Item> items);

        static void main(String[] args) throws Exception {
          System.out.println("BEGIN");
          JsonTypes types = JsonTypes.standard();
          Signature place = types.signature(Shop.class.getMethod("place", int.class, List.class), Shop.class, new boolean[2]);
          place.inputSchema();
          Object[] bound = place.bind(JsonObject.of("customer", 1, "items", List.of(JsonObject.of("sku", "a", "quantity", 2))));
          types.of(Item.class).outputSchema();
          types.encode(bound[1]);
          SchemaValidator.of(place.inputSchema());
          SchemaValidator.of(JsonObject.of("type", "object")).arguments(JsonObject.EMPTY);
          System.out.println(place.description());
        }
      }
      """;

  @Test
  void plainValuesLoadNothingThatIsSlowToStart(@TempDir Path folder) throws Exception {
    Compilation.compile(folder, PROGRAM).close();
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    // Since JDK 18 reflection itself uses method handles, which would hide any use of ours.
    Process process =
        new ProcessBuilder(
                java,
                "-verbose:class",
                "-Djdk.reflect.useNativeAccessorOnly=true",
                "-cp",
                folder + File.pathSeparator + Compilation.CLASS_PATH,
                "Shop")
            .redirectErrorStream(true)
            .start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(output).contains("Places an order.");
    assertThat(
            output.substring(output.indexOf("BEGIN"), output.indexOf("Places an order.")).lines())
        .filteredOn(
            line ->
                line.matches(
                    ".*(Lambda|java\\.time|util\\.stream|util\\.regex|Formatter|databind|networknt|TextModel|MapModel).*"))
        .isEmpty();
    assertThat(process.waitFor()).isZero();
  }
}
