package dev.chela.mcp.schema.internal.values;

import static dev.chela.mcp.schema.Fixtures.TYPES;
import static dev.chela.mcp.schema.Fixtures.assertValid;
import static dev.chela.mcp.schema.Fixtures.json;
import static dev.chela.mcp.schema.Fixtures.judge;
import static dev.chela.mcp.schema.Fixtures.object;
import static dev.chela.mcp.schema.Fixtures.problems;
import static dev.chela.mcp.schema.Fixtures.returned;
import static org.assertj.core.api.Assertions.assertThat;

import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.JsonView;
import dev.chela.mcp.schema.Fixtures;
import dev.chela.mcp.schema.JsonType;
import java.math.BigDecimal;
import java.nio.CharBuffer;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.UUID;
import java.util.concurrent.ConcurrentMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StructuresTest {
  record Report(int count, String title, Optional<String> note, List<Object> mixed) {}

  record Point(double x, double y) {}

  record Tree(List<Tree> children) {}

  record Range<T extends Comparable<? super T>>(T low, T high) {}

  record Measure<T extends Number>(T amount) {}

  record Card(JsonObject json) implements JsonView {}

  record Copied(List<String> names) {
    Copied {
      names = List.copyOf(names);
    }
  }

  interface Shapes {
    Optional<Tree> maybeTree();

    @Nullable String maybeText();

    List<@Nullable Integer> sparse();

    List<String> strings();

    List<? super Integer> sink();

    Set<String> set();

    SortedSet<Integer> sorted();

    Deque<Integer> deque();

    ArrayDeque<Object> arrayDeque();

    EnumSet<DayOfWeek> days();

    int[][] grid();

    List<String>[] lists();

    Map<Integer, String> byId();

    Map<UUID, OptionalLong> byUuid();

    EnumMap<DayOfWeek, Point> byDay();

    SortedMap<String, Object> sortedMap();

    ConcurrentMap<String, Object> concurrent();

    Range<LocalDate> dates();

    Measure<?> measure();

    Card card();

    JsonObject raw();

    Object anything();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          maybeTree  | true  | {'children':[{'children':[]}]}
          maybeTree  | true  | null
          maybeText  | false | null
          sparse     | true  | [1,null]
          sink       | true  | [1]
          set        | true  | ['b','a']
          sorted     | true  | [1,2]
          deque      | true  | [2,1]
          arrayDeque | true  | [2,'a']
          days       | true  | ['MONDAY','FRIDAY']
          grid       | true  | [[1,2],[]]
          lists      | true  | [['a'],[]]
          byId       | true  | {'-1':'a','2':'b'}
          byUuid     | true  | {'123e4567-e89b-12d3-a456-426614174000':null}
          byDay      | true  | {'MONDAY':{'x':1.5,'y':-0.0}}
          sortedMap  | true  | {'a':null,'b':[1.10]}
          concurrent | true  | {'a':1}
          dates      | true  | {'low':'2026-01-01','high':'2026-12-31'}
          measure    | true  | {'amount':2.50}
          card       | true  | {'any':['thing']}
          raw        | true  | {'any':null}
          anything   | false | {'a':[1,'b',true,null]}
          """)
  void eachShapeBindsToItsDeclaredClassAndEncodesBack(
      String name, boolean structured, String text) {
    JsonType<Object> type = returned(Shapes.class, name);
    Object value = type.bind(json(text));
    assertThat(
            value == null || Fixtures.method(Shapes.class, name).getReturnType().isInstance(value))
        .isTrue();
    assertThat(Json.write(type.encode(value))).isEqualTo(text.replace('\'', '"'));
    assertThat(Json.write(TYPES.encode(value))).isEqualTo(text.replace('\'', '"'));
    assertThat(type.isStructured()).isEqualTo(structured);
    assertValid(judge(type.outputSchema()), json(text));
  }

  @Test
  void nullComponentsAreLeftOutAndOnlyPrimitivesAreRequired() {
    JsonType<Report> type = TYPES.of(Report.class);
    Object encoded =
        type.encode(
            new Report(1, null, Optional.empty(), Arrays.asList(1, "a", null, new Point(1, 2))));
    assertThat(Json.write(encoded))
        .isEqualTo("{\"count\":1,\"mixed\":[1,\"a\",null,{\"x\":1.0,\"y\":2.0}]}");
    assertThat(type.outputSchema())
        .isEqualTo(
            json(
                """
            {'type':'object','properties':{'count':{'type':'integer'},'title':{'type':'string'},'note':{'type':'string'},
             'mixed':{'type':'array','items':{}}},'required':['count']}"""));
    assertValid(judge(type.outputSchema()), encoded);
  }

  @Test
  void aResultMayHaveMoreOrFewerMembers() {
    JsonType<Report> type = TYPES.of(Report.class);
    assertThat(type.read(Map.of("count", 1, "new", true)))
        .isEqualTo(new Report(1, null, Optional.empty(), null));
    assertThat(problems(() -> type.read(json("{'title':5}"))))
        .containsExactly(
            "Result $.count: is required (an integer) but was missing.",
            "Result $.title: expected a string but got 5.");
    assertThat(problems(() -> TYPES.of(Copied.class).read(JsonObject.EMPTY)))
        .singleElement()
        .asString()
        .startsWith(
            "Result $: was refused by Copied's constructor (java.lang.NullPointerException");
  }

  @Test
  void aRecursiveRootIsStillAnObject() {
    JsonObject body =
        object(
            "{'type':'object','properties':{'children':{'type':'array','items':{'$ref':'#/$defs/Tree'}}}}");
    assertThat(TYPES.of(Tree.class).outputSchema())
        .isEqualTo(body.with("$defs", Map.of("Tree", body)));
  }

  @Test
  void nullIsInASchemaOnlyWhereItCannotBeLeftOut() {
    assertThat(returned(Shapes.class, "maybeText").inputSchema())
        .isEqualTo(json("{'type':'string'}"));
    assertThat(returned(Shapes.class, "maybeText").outputSchema())
        .isEqualTo(json("{'anyOf':[{'type':'string'},{'type':'null'}]}"));
    assertThat(returned(Shapes.class, "sparse").inputSchema().object("items"))
        .isEqualTo(json("{'anyOf':[{'type':'integer'},{'type':'null'}]}"));
  }

  @Test
  void mapKeysAreCheckedAndNoneIsLost() {
    assertThat(
            problems(
                () ->
                    returned(Shapes.class, "byId")
                        .bind(json("{'x':'a','1':'b','01':'c','2':null}"))))
        .containsExactly(
            "Argument $.x: is not a valid key: expected an integer but got \"x\".",
            "Argument $[\"01\"]: is another spelling of an earlier key.",
            "Argument $[\"2\"]: expected a string but got null.");
    assertThat(problems(() -> TYPES.encode(Map.of(1, "a", "1", "b"))))
        .containsExactly("Value $: has two keys that are the same as text. Use keys of one type.");
    assertThat(problems(() -> TYPES.encode(Map.of(1.5, "a"))))
        .containsExactly(
            "Value $: has a key of java.lang.Double. Use String, enum, integer or UUID keys.");
  }

  @Test
  void aContainerThatCannotHoldNullSaysSo() {
    assertThat(problems(() -> returned(Shapes.class, "arrayDeque").bind(json("[null]"))))
        .containsExactly("Argument $[0]: cannot be null.");
    assertThat(problems(() -> returned(Shapes.class, "concurrent").bind(json("{'a':null}"))))
        .containsExactly("Argument $.a: cannot be null.");
  }

  @Test
  void aWildcardKeepsTheRecordsOwnBound() {
    assertThat(problems(() -> returned(Shapes.class, "measure").bind(json("{'amount':true}"))))
        .containsExactly("Argument $.amount: expected a number but got true.");
  }

  @Test
  void valuesAreEncodedByTheirClassAtRunTime() {
    List<Object> values =
        List.of(
            new AtomicLong(7),
            CharBuffer.wrap("s"),
            'c',
            (short) 1,
            0.1f,
            new BigDecimal("1.10"),
            OptionalDouble.of(1),
            new Range<>("a", "b"),
            new long[] {1L << 40});
    assertThat(Json.write(TYPES.encode(values)))
        .isEqualTo("[7,\"s\",\"c\",1,0.1,1.10,1.0,{\"low\":\"a\",\"high\":\"b\"},[1099511627776]]");
  }

  @Test
  void whatCannotBeEncodedIsNamedWithItsPathAndFix() {
    assertThat(problems(() -> returned(Shapes.class, "strings").encode(Arrays.asList("a", null))))
        .containsExactly(
            "Value $[1]: is null, which its type does not allow. Give it a value, or mark the type @Nullable.");
    assertThat(problems(() -> returned(Shapes.class, "strings").encode(List.of(1))))
        .containsExactly(
            "Value $[0]: expected a string but got a java.lang.Integer. Correct the value or its declared type.");
    assertThat(problems(() -> TYPES.encode(Map.of("at", new Point(0, Double.NaN)))))
        .containsExactly(
            "Value $.at.y: is NaN, which is not a JSON number. Use null or a string in its place.");
    assertThat(problems(() -> TYPES.encode(List.of(Thread.currentThread()))))
        .containsExactly(
            "Value $[0]: Thread has no JSON form. Use a record, an enum, a List, a Map or a scalar.");
    assertThat(problems(() -> TYPES.encode(new Object())))
        .containsExactly(
            "Value $: Object has no JSON form. Use a record, an enum, a List, a Map or a scalar.");
  }

  @Test
  void aCycleIsAnErrorAndNotAStackOverflow() {
    Tree tree = new Tree(new ArrayList<>());
    tree.children().add(tree);
    tree.children().add(tree);
    assertThat(problems(() -> TYPES.encode(tree)))
        .containsExactly(
            "Value $"
                + ".children[0]".repeat(12)
                + "...: contains itself, or nests more than 256 levels deep. Break the cycle, for example with an id.");
  }

  @Test
  void quotedTextCannotNestWithoutLimit() {
    String inner = "{\"children\":[".repeat(100) + "]}".repeat(100);
    String outer = "{\"children\":[".repeat(100) + Json.write(inner) + "]}".repeat(100);
    assertThat(TYPES.of(Tree.class).bind(inner).children()).hasSize(1);
    assertThat(problems(() -> TYPES.of(Tree.class).bind(outer)))
        .containsExactly("Argument $: nests more than 256 levels deep.");
  }
}
