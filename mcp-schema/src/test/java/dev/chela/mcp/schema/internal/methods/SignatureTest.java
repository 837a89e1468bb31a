package dev.chela.mcp.schema.internal.methods;

import static dev.chela.mcp.schema.Fixtures.TYPES;
import static dev.chela.mcp.schema.Fixtures.assertValid;
import static dev.chela.mcp.schema.Fixtures.json;
import static dev.chela.mcp.schema.Fixtures.judge;
import static dev.chela.mcp.schema.Fixtures.method;
import static dev.chela.mcp.schema.Fixtures.object;
import static dev.chela.mcp.schema.Fixtures.problems;
import static dev.chela.mcp.schema.Fixtures.signature;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.schema.Fixtures;
import dev.chela.mcp.schema.Param;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SignatureTest {
  private static final Object RECEIVER = new Object();

  record Item(String sku, @Param(name = "qty", defaultValue = "1") int quantity) {
    Item {
      if (quantity < 0) {
        throw new IllegalArgumentException("qty cannot be\nnegative");
      } else if (sku.equals("crash")) {
        throw new IllegalStateException("the database is down");
      }
    }
  }

  record Order(List<Item> items, @Nullable String note) {}

  record Node(String name, List<Node> children) {}

  static final class Other {
    record Node(int id, Optional<Node> next) {}

    @Retention(RetentionPolicy.RUNTIME)
    @Target(ElementType.PARAMETER)
    @interface Nullable {}
  }

  interface Tools {
    void nothing();

    void add(@Param(name = "a", description = "The first.") int a, @Param(name = "b") int b);

    void place(
        @Param(name = "order") Order order,
        @Param(name = "dryRun", defaultValue = "false") boolean dryRun);

    void merge(
        @Param(name = "left") Node left,
        @Param(name = "right") Node right,
        @Param(name = "other") Optional<Other.Node> other);

    void tag(@Param(name = "tags") Optional<List<String>> tags);

    void store(@Param(name = "value") Object value);

    void sum(@Param(name = "numbers") List<Integer> numbers);

    void report(Thread progress, @Param(name = "n") long n, Runnable cancel);

    void search(
        @Param(name = "limit", defaultValue = "10") Integer limit,
        @Param(name = "exact", defaultValue = "true") Optional<Boolean> exact,
        @Param(name = "page") @Nullable Integer page,
        @Param(name = "skip") OptionalInt skip,
        @Param(name = "since") @Other.Nullable Long since);

    void greet(
        @Param(name = "prefix", defaultValue = "") String prefix,
        @Param(name = "name", defaultValue = "you") String name,
        @Param(name = "title") Optional<String> title);

    void collect(@Param(name = "into", defaultValue = "[1, \"2\"]") List<Integer> into);
  }

  interface Store<K, V> {
    List<V> put(@Param(name = "key") K key, @Param(name = "values") List<? extends V> values);
  }

  interface Named<V> extends Store<@Nullable String, V> {}

  abstract static class Items implements Named<Item> {}

  @Test
  void parametersAreTheMembersOfAClosedObject() {
    Signature add = signature(Tools.class, "add");
    assertThat(add.inputSchema())
        .isEqualTo(
            json(
                """
            {'type':'object','properties':{'a':{'type':'integer','description':'The first.'},'b':{'type':'integer'}},
             'required':['a','b'],'additionalProperties':false}"""));
    assertThat(add.bind(RECEIVER, object("{'b':3,'a':2}"))).containsExactly(2, 3);
    assertThat(add.description()).isNull();
    assertThat(problems(() -> add.bind(RECEIVER, object("{'a':1,'b':'two'}"))))
        .containsExactly("Argument $.b: expected an integer but got \"two\".");
  }

  @Test
  void theRootIsAnObjectWithPropertiesWhateverTheMethodTakes() {
    assertThat(signature(Tools.class, "nothing").inputSchema())
        .isEqualTo(json("{'type':'object','properties':{},'additionalProperties':false}"));
    Signature store = signature(Tools.class, "store");
    assertThat(store.inputSchema())
        .isEqualTo(
            json(
                "{'type':'object','properties':{'value':{}},'required':['value'],'additionalProperties':false}"));
    assertThat(store.bind(RECEIVER, object("{'value':{'a':[1]}}")))
        .containsExactly(json("{'a':[1]}"));
    assertThat(store.bind(RECEIVER, store.encode(new Object[] {null})))
        .containsExactly((Object) null);
  }

  @Test
  void everyProblemIsReportedWithItsPath() {
    JsonObject given =
        object("{'order':{'items':[{'qty':2},{'sku':'a','qty':-1},7],'a.b\\n':1},'dry_run':true}");
    assertThat(problems(() -> signature(Tools.class, "place").bind(RECEIVER, given)))
        .containsExactly(
            "Argument $.order.items[0].sku: is required (a string) but was missing.",
            "Argument $.order.items[1]: qty cannot be negative.",
            "Argument $.order.items[2]: expected an object but got 7.",
            "Argument $.order[\"a.b\\n\"]: is not a known name. Allowed names: \"items\", \"note\".",
            "Argument $.dry_run: is not a known name. Did you mean \"dryRun\"? Allowed names: \"order\", \"dryRun\".");
    assertThat(
            problems(() -> signature(Tools.class, "nothing").bind(RECEIVER, object("{'x':null}"))))
        .containsExactly("Argument $.x: is not a known name. None are allowed here.");
  }

  @Test
  void problemsPastTheTwentiethAreOnlyCounted() {
    JsonObject given = JsonObject.of("numbers", Collections.nCopies(100_000, true), "extra", 1);
    assertThat(problems(() -> signature(Tools.class, "sum").bind(RECEIVER, given)))
        .hasSize(21)
        .endsWith(
            "Argument $.numbers[19]: expected an integer but got true.",
            "And 99981 more problems.");
  }

  @Test
  void aConstructorsOtherExceptionsAreNotBlamedOnTheCaller() {
    assertThatThrownBy(
            () ->
                signature(Tools.class, "place")
                    .bind(RECEIVER, object("{'order':{'items':[{'sku':'crash'}]}}")))
        .isExactlyInstanceOf(IllegalStateException.class);
  }

  @Test
  void unknownMembersCanBeDroppedAtEveryDepth() {
    Signature place = signature(Tools.class, "place").ignoringUnknown();
    JsonObject given = object("{'order':{'items':[{'sku':'a','colour':'red'}]},'requestId':7}");
    assertThat(place.bind(RECEIVER, given))
        .containsExactly(new Order(List.of(new Item("a", 1)), null), false);
    assertThat(place.inputSchema().toString()).doesNotContain("additionalProperties");
    assertThat(problems(() -> place.bind(RECEIVER, JsonObject.EMPTY)))
        .containsExactly("Argument $.order: is required (an object) but was missing.");
  }

  @Test
  void recursiveRecordsAreDefinedOnceAtTheRootUnderDistinctNames() {
    Signature merge = signature(Tools.class, "merge");
    JsonObject schema = merge.inputSchema();
    assertThat(schema.object("$defs")).containsOnlyKeys("Node", "Node2");
    assertThat(schema.object("properties"))
        .isEqualTo(
            json(
                "{'left':{'$ref':'#/$defs/Node'},'right':{'$ref':'#/$defs/Node'},'other':{'$ref':'#/$defs/Node2'}}"));
    Node leaf = new Node("c", List.of());
    Object[] arguments = {
      new Node("a", List.of(new Node("b", List.of(leaf)))),
      leaf,
      Optional.of(new Other.Node(1, Optional.of(new Other.Node(2, Optional.empty()))))
    };
    assertValid(judge(schema), merge.encode(arguments));
    assertThat(merge.bind(RECEIVER, merge.encode(arguments))).isEqualTo(arguments);
  }

  @Test
  void anOptionalListIsAPlainArrayThatIsNotRequired() {
    Signature tag = signature(Tools.class, "tag");
    assertThat(tag.inputSchema())
        .isEqualTo(
            json(
                "{'type':'object','properties':{'tags':{'type':'array','items':{'type':'string'}}},'additionalProperties':false}"));
    assertThat(tag.bind(RECEIVER, JsonObject.EMPTY)).containsExactly(Optional.empty());
  }

  @Test
  void listsAndRecordsMayComeAsJsonText() {
    assertThat(signature(Tools.class, "sum").bind(RECEIVER, JsonObject.of("numbers", "[1,2]")))
        .containsExactly(List.of(1, 2));
    assertThat(
            signature(Tools.class, "place")
                .bind(RECEIVER, JsonObject.of("order", "{\"items\":[],\"note\":\"n\"}")))
        .containsExactly(new Order(List.of(), "n"), false);
    assertThat(
            problems(
                () ->
                    signature(Tools.class, "sum").bind(RECEIVER, JsonObject.of("numbers", "[1,"))))
        .containsExactly("Argument $.numbers: expected an array but got \"[1,\".");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{}",
        "{'limit':null,'exact':null,'page':null,'skip':null,'since':null}",
        "{'limit':'','exact':'','page':'','skip':'','since':''}"
      })
  void leftOutNullAndEmptyAllMeanAbsent(String given) {
    assertThat(signature(Tools.class, "search").bind(RECEIVER, object(given)))
        .containsExactly(10, Optional.of(true), null, OptionalInt.empty(), null);
  }

  @Test
  void anEmptyStringIsAString() {
    Signature greet = signature(Tools.class, "greet");
    assertThat(greet.bind(RECEIVER, JsonObject.EMPTY)).containsExactly("", "you", Optional.empty());
    assertThat(greet.bind(RECEIVER, object("{'name':'','title':''}")))
        .containsExactly("", "", Optional.of(""));
    assertThat(greet.inputSchema().object("properties").object("prefix"))
        .containsEntry("default", "");
  }

  @Test
  void aDefaultIsPublishedAsItsTypeAndNeverShared() {
    Signature collect = signature(Tools.class, "collect");
    assertThat(collect.inputSchema().object("properties").object("into"))
        .containsEntry("default", List.of(1, 2));
    ((List<?>) collect.bind(RECEIVER, JsonObject.EMPTY)[0]).clear();
    assertThat(collect.bind(RECEIVER, JsonObject.EMPTY)).containsExactly(List.of(1, 2));
  }

  @Test
  void suppliedParametersNeedNoNameOrJsonForm() {
    Signature report =
        Signature.of(
            TYPES, method(Tools.class, "report"), Tools.class, new boolean[] {true, false, true});
    assertThat(report.names()).containsExactly("", "n", "");
    assertThat(report.inputSchema().object("properties")).containsOnlyKeys("n");
    assertThat(report.bind(RECEIVER, object("{'n':1}"))).containsExactly(null, 1L, null);
    assertThat(report.encode(new Object[] {Thread.currentThread(), 1L, null}))
        .isEqualTo(json("{'n':1}"));
  }

  @Test
  void encodingLeavesOutWhatIsAbsentButNotWhatIsRequired() {
    assertThat(
            signature(Tools.class, "search")
                .encode(new Object[] {null, Optional.empty(), 2, OptionalInt.of(3), null}))
        .isEqualTo(json("{'page':2,'skip':3}"));
    assertThat(problems(() -> signature(Tools.class, "sum").encode(new Object[] {null})))
        .containsExactly(
            "Argument $.numbers: is null, which its type does not allow. Give it a value, or mark the type @Nullable.");
  }

  @Test
  void typeVariablesTakeTheirValuesFromTheOwnersSupertypes() {
    assertThat(signature(Items.class, "put").bind(RECEIVER, object("{'values':[{'sku':'a'}]}")))
        .containsExactly(null, List.of(new Item("a", 1)));
    assertThat(Fixtures.returned(Items.class, "put").read(json("[{'sku':'a','qty':2}]")))
        .isEqualTo(List.of(new Item("a", 2)));
    assertThat(signature(Store.class, "put").bind(RECEIVER, object("{'key':1,'values':['x']}")))
        .containsExactly(1, List.of("x"));
  }
}
