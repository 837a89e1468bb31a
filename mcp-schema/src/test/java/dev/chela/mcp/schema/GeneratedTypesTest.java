package dev.chela.mcp.schema;

import static dev.chela.mcp.schema.Fixtures.assertValid;
import static dev.chela.mcp.schema.Fixtures.json;
import static dev.chela.mcp.schema.Fixtures.judge;
import static dev.chela.mcp.schema.Fixtures.object;
import static dev.chela.mcp.schema.Fixtures.returned;
import static org.assertj.core.api.Assertions.assertThat;

import dev.chela.mcp.protocol.Json;
import java.lang.reflect.Method;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Makes up programs full of types, and checks that schema, encoding and binding agree on each. */
class GeneratedTypesTest {
  private static final int TYPES_IN_A_PROGRAM = 50;
  private static final int VALUES_OF_A_TYPE = 4;

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3})
  void whatIsEncodedIsValidAndBindsBackEqual(long seed, @TempDir Path folder) throws Exception {
    String source = new Generator(seed).program();
    try (URLClassLoader loader = Compilation.compile(folder, source, "-proc:none")) {
      Class<?> program = loader.loadClass("Program");
      for (int i = 0; i < TYPES_IN_A_PROGRAM; i++) {
        Method values = Fixtures.method(program, "values" + i);
        values.setAccessible(true);
        JsonType<Object> type = returned(program, "values" + i);
        Object value = values.invoke(null);
        Object json = Json.parse(Json.write(type.encode(value)));
        assertValid(judge(type.outputSchema()), json);
        assertValid(judge(type.inputSchema()), json);
        assertThat(type.bind(json)).as("%s from %s", values, json).isEqualTo(value);
        assertThat(type.read(json)).as("%s from %s", values, json).isEqualTo(value);
      }
    }
  }

  /** A type, annotations that a member of that type has, and a source of expressions for values. */
  private record Made(String annotations, String type, Supplier<String> value) {}

  private static final class Generator {
    private final Random random;
    private final StringBuilder source =
        new StringBuilder(
            """
        import com.fasterxml.jackson.annotation.*;
        import jakarta.validation.constraints.*;
        import java.math.*;
        import java.time.*;
        import java.util.*;
        class Program {
          record Box<T>(T item) {}
          record Tagged<T>(@JsonProperty("the item") T item) {}
        """);
    private int names;

    Generator(long seed) {
      random = new Random(seed);
    }

    String program() {
      for (int i = 0; i < TYPES_IN_A_PROGRAM; i++) {
        Made made = declared(2);
        source.append(
            "static List<%s> values%d() { return List.of(%s); }\n"
                .formatted(made.type, i, several(VALUES_OF_A_TYPE, made.value)));
      }
      return source + "}";
    }

    private static String several(int count, Supplier<String> value) {
      return Stream.generate(value).limit(count).collect(Collectors.joining(", "));
    }

    private String pick(String... choices) {
      return choices[random.nextInt(choices.length)];
    }

    private Made scalar(String type, String... values) {
      return new Made("", type, () -> pick(values));
    }

    private Made parsed(String type, String... texts) {
      return new Made("", type, () -> type + ".parse(\"" + pick(texts) + "\")");
    }

    private Made scalar() {
      return switch (random.nextInt(14)) {
        case 0 -> new Made("", "Integer", () -> "" + random.nextInt());
        case 1 -> new Made("", "Long", () -> random.nextLong() + "L");
        case 2 ->
            new Made(
                "",
                "Double",
                () -> random.nextGaussian() * Math.pow(10, random.nextInt(60) - 30) + "d");
        case 3 ->
            new Made(
                "",
                "BigDecimal",
                () -> "BigDecimal.valueOf(" + random.nextLong() + "L, " + random.nextInt(20) + ")");
        case 4 -> scalar("BigInteger", "BigInteger.ONE", "BigInteger.TEN.pow(30)");
        case 5 -> scalar("Boolean", "true", "false");
        case 6 -> scalar("Character", "'x'", "'7'");
        case 7 ->
            new Made(
                "",
                "UUID",
                () -> "new UUID(" + random.nextLong() + "L, " + random.nextLong() + "L)");
        case 8 -> parsed("Instant", "1970-01-01T00:00:00Z", "2026-03-29T01:02:03.000000004Z");
        case 9 -> parsed("OffsetDateTime", "2026-03-29T01:02:00+05:30", "1999-12-31T23:59:59.5Z");
        case 10 -> parsed("Duration", "PT0S", "PT-36H0.5S");
        case 11 -> parsed("YearMonth", "2026-01", "0999-12");
        case 12 -> parsed("ZonedDateTime", "2026-07-01T00:00:00+02:00[Europe/Paris]");
        default -> scalar("String", "\"\"", "\"3\"", "\"null\"", "\"[\\\"é😀\\n\"");
      };
    }

    private Made any(int depth) {
      int choice = random.nextInt(depth <= 0 ? 1 : 8);
      if (choice < 2) {
        return scalar();
      } else if (choice > 4) {
        return declared(depth - 1);
      }
      Made held = any(depth - 1);
      String of = ".<" + held.type + ">of(";
      return switch (choice) {
        case 2 ->
            new Made(
                "",
                "List<" + held.type + ">",
                () -> "List" + of + several(random.nextInt(3), held.value) + ")");
        case 3 ->
            new Made(
                "",
                "Map<Long, " + held.type + ">",
                () ->
                    "Map.<Long, "
                        + held.type
                        + ">of("
                        + random.nextLong()
                        + "L, "
                        + held.value.get()
                        + ")");
        default -> {
          String box = pick("Box", "Tagged") + "<" + held.type + ">";
          yield new Made("", box, () -> "new " + box + "(" + held.value.get() + ")");
        }
      };
    }

    private Made member(int depth) {
      Made made = any(depth);
      return switch (random.nextInt(12)) {
        case 0 -> new Made("@Min(1) @Max(9)", "int", () -> "" + (1 + random.nextInt(9)));
        case 1 ->
            new Made(
                "@Size(max = 3) @Pattern(regexp = \"a+|b\")",
                "String",
                () -> pick("\"aaa\"", "\"b\""));
        case 2 ->
            new Made(
                "@JsonFormat(pattern = \"d/M/yyyy\")",
                "LocalDate",
                parsed("LocalDate", "2024-02-29").value);
        case 3 ->
            new Made(
                "@JsonFormat(shape = JsonFormat.Shape.STRING)",
                "long",
                () -> random.nextLong() + "L");
        case 4 -> new Made("@JsonProperty(\"member " + names++ + "\")", made.type, made.value);
        case 5 ->
            new Made(
                "@org.jspecify.annotations.Nullable",
                made.type,
                () -> pick("null", made.value.get()));
        case 6 ->
            new Made(
                "",
                "Optional<" + made.type + ">",
                () -> pick("Optional.empty()", "Optional.of(" + made.value.get() + ")"));
        default -> made;
      };
    }

    private Made declared(int depth) {
      String name = "T" + names++;
      switch (random.nextInt(6)) {
        case 0 -> {
          source.append(
              "enum %s { %s }\n"
                  .formatted(
                      name,
                      pick(
                          "A, B",
                          "@JsonProperty(\"a\") A, B {}",
                          "A, B; @JsonValue int code() { return ordinal() + 5; }")));
          return scalar(name, name + ".A", name + ".B");
        }
        case 1, 2 -> {
          String typing =
              pick(
                  "",
                  "",
                  "@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = \"kind\")",
                  "@JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME, include = JsonTypeInfo.As.WRAPPER_OBJECT)");
          Made first = object(depth, " implements " + name);
          Made second = object(depth, " implements " + name);
          source.append(
              "%s sealed interface %s {} record %2$sPair(%2$s left, %2$s right) implements %2$s {}\n"
                  .formatted(typing, name));
          return new Made(
              "",
              name,
              () ->
                  pick(
                      first.value.get(),
                      second.value.get(),
                      "new %sPair(%s, %s)".formatted(name, first.value.get(), second.value.get())));
        }
        default -> {
          return object(depth, "");
        }
      }
    }

    /** Declares a record, or a bean with fields or accessors. */
    private Made object(int depth, String supertypes) {
      String name = "T" + names++;
      List<Made> members =
          Stream.generate(() -> member(depth)).limit(1 + random.nextInt(3)).toList();
      Function<String, String> each =
          template ->
              IntStream.range(0, members.size())
                  .mapToObj(
                      i -> template.formatted(members.get(i).annotations, members.get(i).type, i))
                  .collect(
                      Collectors.joining(
                          template.endsWith(";") || template.endsWith("}") ? " " : ", "));
      if (random.nextBoolean()) {
        source.append("record %s(%s)%s {}\n".formatted(name, each.apply("%s %s m%d"), supertypes));
      } else {
        // Jackson leaves an absent field alone, so an Optional needs a value to start from.
        String fields =
            each.apply(
                    pick(
                        "%s public %s m%d;",
                        "%s private %s m%d; public %2$s getM%3$d() { return m%3$d; } public void setM%3$d(%2$s v) { m%3$d = v; }"))
                .replaceAll(
                    "((?:public|private) Optional<[^;(]*> m\\d);", "$1 = Optional.empty();");
        source.append(
            """
            static final class %1$s%2$s { %3$s
              %1$s() {}
              %1$s(int unused, %4$s) { %5$s }
              List<Object> all() { return Arrays.<Object>asList(0, %6$s); }
              public boolean equals(Object o) { return o instanceof %1$s b && all().equals(b.all()); }
              public int hashCode() { return 0; }
              public String toString() { return "%1$s" + all(); }
            }
            """
                .formatted(
                    name,
                    supertypes,
                    fields,
                    each.apply("%2$s m%3$d"),
                    each.apply("this.m%3$d = m%3$d;"),
                    each.apply("m%3$d")));
        return new Made("", name, () -> "new " + name + "(0, " + values(members) + ")");
      }
      return new Made("", name, () -> "new " + name + "(" + values(members) + ")");
    }

    private static String values(List<Made> members) {
      return members.stream().map(member -> member.value.get()).collect(Collectors.joining(", "));
    }
  }
}
