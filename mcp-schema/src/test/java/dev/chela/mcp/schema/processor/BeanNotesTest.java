package dev.chela.mcp.schema.processor;

import static dev.chela.mcp.schema.Compilation.compile;
import static dev.chela.mcp.schema.internal.reflect.SourceNotes.property;
import static org.assertj.core.api.Assertions.assertThat;

import dev.chela.mcp.schema.internal.reflect.SourceNotes;
import java.net.URLClassLoader;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BeanNotesTest {
  @Test
  void propertiesAreDescribedAndPrivateCommentsStayPrivate(@TempDir Path folder) throws Exception {
    String source =
        """
        interface Priced { /** @return the price in cents */ int getPrice(); }
        class Base { /** The id. */ public long id; }
        /** A product. */
        class Product extends Base implements Priced {
          /** Across. */ private int xPos;
          /** Whether it is sold. */ private boolean isSold;
          /** A secret. */ private String key;
          /** A secret. */ public static int count;
          /** Ignored. */ public int getXPos() { return 0; }
          public boolean isSold() { return false; }
          public int getPrice() { return 0; }
          /** Its page. */ public String getURL() { return ""; }
          /** Sets it.
              @param value the colour */ public void setColour(String value) {}
          /** A secret. */ private String getKey() { return key; }
          /** A secret. */ public void settle(int amount) {}
        }
        """;
    try (URLClassLoader loader = compile(folder, source)) {
      Class<?> product = loader.loadClass("Product");
      assertThat(SourceNotes.type(product)).isEqualTo("A product.");
      assertThat(property(product, "id")).isEqualTo("The id.");
      assertThat(property(product, "xPos")).isEqualTo("Across.");
      assertThat(property(product, "XPos")).isEqualTo("Across.");
      assertThat(property(product, "sold")).isEqualTo("Whether it is sold.");
      assertThat(property(product, "price")).isEqualTo("the price in cents");
      assertThat(property(product, "URL")).isEqualTo("Its page.");
      assertThat(property(product, "colour")).isEqualTo("the colour");
      assertThat(property(product, "key")).isEmpty();
      assertThat(folder.resolve("Product.chela.properties")).content().doesNotContain("secret");
    }
  }
}
