package dev.chela.mcp.schema;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StartUpTest {
  private static final String PROGRAM =
      """
      import dev.chela.mcp.protocol.*;
      import dev.chela.mcp.schema.*;
      import dev.chela.mcp.schema.internal.methods.Signature;
      import java.util.List;

      interface Shop {
        /** @param sku the code */
        record Item(String sku, int quantity) {}

        /** Places an order. */
        void place(int customer, List<Item> items);

        static void main(String[] args) throws Exception {
          System.out.println("BEGIN");
          JsonTypes types = JsonTypes.standard();
          Signature place = Signature.of(types, Shop.class.getMethod("place", int.class, List.class), Shop.class, new boolean[2]);
          place.inputSchema();
          Object[] bound = place.bind(place, JsonObject.of("customer", 1, "items", List.of(JsonObject.of("sku", "a", "quantity", 2))));
          types.of(Item.class).outputSchema();
          types.encode(bound[1]);
          JsonObject order = JsonObject.of("customer", 1, "items", List.of(JsonObject.of("sku", "a", "quantity", 2)));
          SchemaValidator.of(place.inputSchema()).verify().arguments(order);
          SchemaValidator.ofPeer(place.inputSchema()).check(order, "Value");
          SchemaValidator.of(JsonObject.of("type", "object")).arguments(JsonObject.EMPTY);
          System.out.println(place.description());
        }
      }
      """;

  @Test
  void plainValuesLoadNothingThatIsSlowToStart(@TempDir Path folder) throws Exception {
    String output = run(folder, PROGRAM, "", "-verbose:class");
    assertThat(output).contains("Places an order.");
    assertThat(
            output.substring(output.indexOf("BEGIN"), output.indexOf("Places an order.")).lines())
        .filteredOn(
            line ->
                line.matches(
                    ".*(Lambda|java\\.time|util\\.stream|util\\.regex|Formatter|databind|networknt|jakarta|schema.*Mapper|Shape|Constrain|TextModel|MapModel).*"))
        .isEmpty();
  }

  @Test
  void beansNeedNoOptionalLibrary(@TempDir Path folder) throws Exception {
    String program =
        """
        import dev.chela.mcp.schema.*;

        class Shop {
          public int size = 2;

          public static void main(String[] args) {
            System.out.print(JsonTypes.standard().withCodec(Thread.class, Thread::new, Thread::getName).encode(new Shop()));
          }
        }
        """;
    assertThat(run(folder, program, "jakarta|yasson|hibernate", "-Xshare:auto"))
        .isEqualTo("{\"size\":2}");
  }

  @Test
  void aMissingProviderIsNamed(@TempDir Path folder) throws Exception {
    String program =
        """
        import dev.chela.mcp.schema.*;
        import jakarta.validation.constraints.Min;
        import java.lang.annotation.*;
        import java.util.*;

        interface Shop {
          @Retention(RetentionPolicy.RUNTIME) @jakarta.validation.Constraint(validatedBy = {}) @interface Even {}
          record Named(@jakarta.json.bind.annotation.JsonbProperty("n") int name) {}
          record Custom(@Even int n) {}
          record Standard(@Min(2) int n) {}

          static void main(String[] args) {
            for (Class<?> type : List.of(Named.class, Custom.class, Standard.class)) {
              try {
                JsonTypes.standard().of(type).bind(Map.of("n", 1));
              } catch (IllegalArgumentException e) {
                System.out.println(e.getMessage());
              }
            }
          }
        }
        """;
    assertThat(run(folder, program, "yasson|hibernate", "-Xshare:auto").lines())
        .containsExactly(
            "Named: JSON-B annotations need a provider. Add org.eclipse:yasson.",
            "component 'Custom.n': @Even needs a Jakarta Validation provider. Add org.hibernate.validator:hibernate-validator and org.glassfish.expressly:expressly.",
            "Argument $.n: expected at least 2 but got 1.");
  }

  @Test
  void anUntestedYassonIsRefusedByName(@TempDir Path folder) throws Exception {
    Path maven = Files.createDirectories(folder.resolve("META-INF/maven/org.eclipse/yasson"));
    Files.writeString(maven.resolve("pom.properties"), "version=3.0.40");
    String program =
        """
        import dev.chela.mcp.schema.*;

        record Shop(@jakarta.json.bind.annotation.JsonbProperty("n") int name) {
          public static void main(String[] args) {
            try {
              JsonTypes.standard().of(Shop.class);
            } catch (DeclarationException e) {
              System.out.print(e.getMessage());
            }
          }
        }
        """;
    assertThat(run(folder, program, "hibernate", "-Xshare:auto"))
        .isEqualTo(
            "Shop: Yasson 3.0.40 has not been tested, and schemas come from its internals. Use org.eclipse:yasson 3.0.2 to 3.0.4, or JsonTypes.withCodec.");
  }

  /** Frameworks list the members of every bean, which loads each type that they name. */
  @Test
  void thePublicClassesCanBeInspectedWithoutOptionalLibraries() throws Exception {
    List<URL> kept = new ArrayList<>();
    for (String entry : classPathWithout("jakarta|yasson|hibernate")) {
      kept.add(Path.of(entry).toUri().toURL());
    }
    Path sources = Path.of("src/main/java");
    try (URLClassLoader loader =
            new URLClassLoader(kept.toArray(new URL[0]), ClassLoader.getPlatformClassLoader());
        Stream<Path> files = Files.walk(sources)) {
      assertThat(loader.getResource("jakarta/json/bind/Jsonb.class")).isNull();
      List<String> names =
          files
              .map(file -> sources.relativize(file).toString().replace(File.separatorChar, '.'))
              .filter(name -> name.matches("[\\w.]+\\.java") && !name.contains(".internal."))
              .map(name -> name.replace(".java", ""))
              .toList();
      assertThat(names).contains(JsonTypes.class.getName());
      for (String name : names) {
        for (Class<?> type = loader.loadClass(name); type != null; type = type.getSuperclass()) {
          assertThat(type.getDeclaredMethods()).isNotNull();
          assertThat(type.getDeclaredFields()).isNotNull();
          assertThat(type.getDeclaredConstructors()).isNotNull();
        }
      }
    }
  }

  @Test
  void aCustomConstraintOnAParameterNeedsNoUnsupportedModule(@TempDir Path folder)
      throws Exception {
    String program =
        """
        import dev.chela.mcp.protocol.*;
        import dev.chela.mcp.schema.*;
        import dev.chela.mcp.schema.internal.methods.Signature;

        class Shop {
          public void name(@Param(name = "text") @org.hibernate.validator.constraints.Length(max = 1, message = "is long") String text) {}

          public static void main(String[] args) throws Exception {
            java.util.logging.LogManager.getLogManager().reset();
            try {
              Signature.of(JsonTypes.standard(), Shop.class.getMethod("name", String.class), Shop.class, new boolean[1])
                  .bind(new Shop(), JsonObject.of("text", "ab"));
            } catch (BindingException e) {
              System.out.print(e.getMessage());
            }
          }
        }
        """;
    assertThat(run(folder, program, "yasson", "--limit-modules=java.se"))
        .endsWith("Argument $.text: is long.");
  }

  private static List<String> classPathWithout(String absent) {
    return Stream.of(Compilation.CLASS_PATH.split(File.pathSeparator))
        .filter(entry -> !new File(entry).getName().matches("(" + absent + ")[.-].*"))
        .toList();
  }

  /** Runs a program without the jars whose names start with a match of {@code absent}. */
  private static String run(Path folder, String program, String absent, String option)
      throws Exception {
    Compilation.compile(folder, program).close();
    String classPath = String.join(File.pathSeparator, classPathWithout(absent));
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    // Since JDK 18 reflection itself uses method handles, which would hide any use of ours.
    Process process =
        new ProcessBuilder(
                java,
                option,
                "-XX:TieredStopAtLevel=1",
                "-Djdk.reflect.useNativeAccessorOnly=true",
                "-cp",
                folder + File.pathSeparator + classPath,
                "Shop")
            .redirectErrorStream(true)
            .start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as(output).isZero();
    return output;
  }
}
