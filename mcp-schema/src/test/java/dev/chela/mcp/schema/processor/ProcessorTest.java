package dev.chela.mcp.schema.processor;

import static dev.chela.mcp.schema.Compilation.compile;
import static dev.chela.mcp.schema.Fixtures.TYPES;
import static dev.chela.mcp.schema.Fixtures.faults;
import static dev.chela.mcp.schema.Fixtures.json;
import static dev.chela.mcp.schema.Fixtures.signature;
import static org.assertj.core.api.Assertions.assertThat;

import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.schema.Fixtures;
import dev.chela.mcp.schema.internal.methods.Signature;
import java.io.IOException;
import java.lang.reflect.Method;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.api.io.TempDir;

class ProcessorTest {
  private static final String SOURCE =
      """
      package dev.chela.shop;

      import dev.chela.mcp.schema.Param;
      import java.util.*;

      @interface Tool {}
      @interface Nullable {}

      class Shop {
        /**
         * Adds two numbers, à la carte.
         *
         * @param a the first
         *     number
         * @param b overruled
         * @return The sum
         * @throws ArithmeticException on overflow
         */
        @Tool int add(int a, @Param(name = "second", description = "the other") int b) { return 0; }

        @Tool <T extends Number> void odd(T t, Map.Entry<String, T>[] entries, @Nullable String note, int... rest) {}

        /** Not for the model. */
        private void helper(String text) {}

        /**
         * An item.
         *
         * @param size how big
         * @param sku the product's code
         */
        record Item(String sku, @Nullable Size size) {}

        enum Size {
          /** Fits a pocket. */
          SMALL,
          LARGE
        }

        record Bare(int x) {}
      }

      class Plain {
        /** Nothing needs this. */
        void run(int times) {}
      }

      interface Finder<T> {
        /**
         * Finds it.
         *
         * @param query what to look for
         * @return the match
         */
        T find(T query);
      }

      abstract class Base implements Finder<String> {
        /** Closes the shop. */
        void close() {}

        abstract void open(int hour);
      }

      class Derived extends Base {
        @Tool public String find(String text) { return text; }

        /** {@inheritDoc} Then locks up. */
        @Tool void close() {}

        void open(int hour) {}
      }

      interface Overloads {
        void at(java.util.Date when);
        void at(java.sql.Date day);
      }
      """;

  @TempDir static Path classes;
  private static URLClassLoader loader;

  @BeforeAll
  static void compileShop() throws IOException {
    loader = compile(classes, SOURCE);
  }

  @AfterAll
  static void closeLoader() throws IOException {
    loader.close();
  }

  private static Class<?> shop(String name) throws ClassNotFoundException {
    return loader.loadClass("dev.chela.shop." + name);
  }

  @Test
  void javadocDescribesAMethodAndAnAnnotationOverrulesIt() throws Exception {
    Signature add = signature(shop("Shop"), "add");
    assertThat(add.description()).isEqualTo("Adds two numbers, à la carte. Returns the sum.");
    assertThat(add.inputSchema().object("properties"))
        .isEqualTo(
            json(
                "{'a':{'type':'integer','description':'the first number'},'second':{'type':'integer','description':'the other'}}"));
  }

  @Test
  void everyMethodOfAnAnnotatedClassKeepsItsNames() throws Exception {
    Signature odd =
        Signature.of(
            TYPES,
            Fixtures.method(shop("Shop"), "odd"),
            shop("Shop"),
            new boolean[] {false, true, false, false});
    assertThat(odd.names()).containsExactly("t", "entries", "note", "rest");
    assertThat(odd.description()).isEmpty();
    assertThat(odd.inputSchema().strings("required"))
        .as("a @Nullable that reflection cannot see")
        .containsExactly("t", "rest");
    assertThat(signature(shop("Shop"), "helper").names()).containsExactly("text");
    assertThat(signature(shop("Base"), "open").names()).containsExactly("hour");
  }

  @Test
  void componentsAndConstantsAreDescribed() throws Exception {
    JsonObject schema = TYPES.of(shop("Shop$Item")).inputSchema();
    assertThat(schema.object("properties").object("sku"))
        .containsEntry("description", "the product's code");
    assertThat(schema.object("properties").object("size"))
        .containsEntry("description", "how big\nSMALL: Fits a pocket.");
    assertThat(schema.strings("required")).containsExactly("sku");
  }

  @Test
  void javadocIsInheritedFromOverriddenMethods() throws Exception {
    Signature find = signature(shop("Derived"), "find");
    assertThat(find.description()).isEqualTo("Finds it. Returns the match.");
    assertThat(find.inputSchema().object("properties").object("text"))
        .containsEntry("description", "what to look for");
    assertThat(signature(shop("Derived"), "close").description())
        .isEqualTo("Closes the shop. Then locks up.");
  }

  @Test
  void javadocIsInheritedFromAnEarlierCompilation(@TempDir Path folder) throws Exception {
    compile(folder, "interface Api { /** Pings. \n@param n how often */ void ping(int n); }")
        .close();
    try (URLClassLoader later =
        compile(
            folder,
            "interface Sub extends Api { /** @param times {@inheritDoc}, at most */ void ping(int times); }")) {
      Signature ping = signature(later.loadClass("Sub"), "ping");
      assertThat(ping.description()).isEqualTo("Pings.");
      assertThat(ping.inputSchema().object("properties").object("times"))
          .containsEntry("description", "how often, at most");
    }
  }

  @Test
  void overloadsWithTheSameSimpleTypeNamesDoNotBorrowEachOthersNames() throws Exception {
    Method at = shop("Overloads").getMethod("at", java.sql.Date.class);
    assertThat(faults(() -> Signature.of(TYPES, at, at.getDeclaringClass(), new boolean[1])))
        .first()
        .asString()
        .startsWith("Overloads.at, parameter 1: its name is not in the class file.");
  }

  @Test
  void notesAreReproducibleAndWrittenOnlyWhereNeeded() {
    Path folder = classes.resolve("dev/chela/shop");
    assertThat(folder.resolve("Finder.chela.properties"))
        .hasContent(
            """
            find(Object).0.doc=what to look for
            find(Object).0.name=query
            find(Object).doc=Finds it.
            find(Object).returns=the match
            version=1
            """);
    assertThat(folder.resolve("Plain.chela.properties")).doesNotExist();
    assertThat(folder.resolve("Shop$Bare.chela.properties")).hasContent("version=1");
  }

  @Test
  void withoutTheProcessorNamesComeFromReflection(@TempDir Path folder) throws Exception {
    try (URLClassLoader plain =
        compile(
            folder,
            "interface Api { /** Lost. */ void ping(int n); }",
            "-proc:none",
            "-parameters")) {
      Signature ping = signature(plain.loadClass("Api"), "ping");
      assertThat(ping.names()).containsExactly("n");
      assertThat(ping.description()).isNull();
    }
  }

  @Test
  void notesInANewerFormatAreRefused(@TempDir Path folder) throws Exception {
    try (URLClassLoader newer = compile(folder, "interface Api { void ping(); }")) {
      Files.writeString(folder.resolve("Api.chela.properties"), "version=2");
      assertThat(faults(() -> signature(newer.loadClass("Api"), "ping")))
          .containsExactly(
              "Api.chela.properties has format version 2, but this mcp-schema reads version 1. Upgrade mcp-schema, or recompile Api with this one.");
    }
  }

  @Test
  @EnabledForJreRange(minVersion = 23)
  void markdownCommentsKeepTheirText(@TempDir Path folder) throws Exception {
    String source =
        """
        interface Api {
          /// Takes a `List<b>` &amp; {@code x}.
          ///
          /// - one
          ///   - two
          ///
          /// ```
          /// @Tool {@code y}
          /// ```
          /// @param n how *many*
          void ping(int n);
        }
        """;
    try (URLClassLoader markdown = compile(folder, source, "--release", "17")) {
      Signature ping = signature(markdown.loadClass("Api"), "ping");
      assertThat(ping.description())
          .isEqualTo("Takes a `List<b>` &amp; x.\n\n- one\n  - two\n\n```\n@Tool {@code y}\n```");
      assertThat(ping.inputSchema().object("properties").object("n"))
          .containsEntry("description", "how *many*");
    }
  }
}
