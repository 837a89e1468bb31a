package dev.chela.mcp.schema.internal.validator;

import static dev.chela.mcp.schema.Fixtures.faults;
import static dev.chela.mcp.schema.Fixtures.json;
import static dev.chela.mcp.schema.Fixtures.object;
import static dev.chela.mcp.schema.Fixtures.problems;
import static org.assertj.core.api.Assertions.assertThat;

import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.schema.Fixtures;
import dev.chela.mcp.schema.JsonType;
import dev.chela.mcp.schema.SchemaValidator;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SchemaValidatorTest {
  private static final String SHAPES =
      "{'oneOf':[{'type':'object','properties':{'kind':{'const':'dot'},'n':{'type':'string'}}},"
          + "{'type':'object','properties':{'kind':{'const':'box'},'n':{'type':'integer'},'w':{'type':'integer'}},'required':['w']}]}";

  enum Colour {
    RED,
    GREEN
  }

  record Order(int count, Colour colour, Optional<Boolean> dryRun, Optional<List<Long>> ids) {}

  /** Returns a validator of arguments whose member {@code v} has this schema. */
  private static SchemaValidator of(String member) {
    return SchemaValidator.of(
        object("{'type':'object','properties':{'v':" + member.replace("SHAPES", SHAPES) + "}}"));
  }

  private static JsonObject v(String value) {
    return object("{'v':" + value + "}");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      {'type':'integer'} | '890' | 890
      {'type':'integer'} | '9007199254740993' | 9007199254740993
      {'type':'number'} | '1234567890.123456789' | 1234567890.123456789
      {'type':'boolean'} | 'false' | false
      {'type':'array','items':{'type':'integer'}} | '[1,\\'2\\']' | [1,2]
      {'type':'object','properties':{'x':{'type':'integer'}}} | '{\\'x\\':null}' | {}
      {'enum':[1,2]} | '2' | 2
      {'type':['integer','string']} | '3' | '3'
      {'type':['integer','null']} | null | null
      {'type':'string'} | '' | ''
      {'anyOf':[{'type':'integer'},{'type':'null'}]} | '3' | 3
      {'anyOf':[{'enum':['all']},{'type':'integer'}]} | '3' | 3
      {'items':SHAPES} | [{'kind':'box','n':'1','w':'2'},{'kind':'dot','n':'1'}] | [{'kind':'box','n':1,'w':2},{'kind':'dot','n':'1'}]
      {'multipleOf':0.01} | 19.99 | 19.99
      {'type':'array','items':{'$ref':'#'}} | [{'v':'[]'}] | [{'v':[]}]
      """)
  void aValueWithOneMeaningIsConverted(String schema, String sent, String meant) {
    assertThat(of(schema).arguments(v(sent))).isEqualTo(v(meant));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      {'type':'integer'} | '3.5' | $.v: expected an integer but got "3.5".
      {'type':'integer'} | 1.0000000000000000001 | $.v: expected an integer but got 1.0000000000000000001.
      {'type':'string'} | 42 | $.v: expected a string but got 42.
      {'type':'array'} | '{}' | $.v: expected an array but got "{}".
      {'items':{'type':'integer'}} | [1,null] | $.v[1]: expected an integer but got null.
      {'type':'string','enum':['a','b']} | 1 | $.v: expected one of "a", "b" but got 1.
      {'anyOf':[{'type':'integer'},{'type':'null'}]} | 'x' | $.v: expected an integer or null but got "x".
      {'anyOf':[{'type':'integer','minimum':1},{'type':'null'}]} | '0' | $.v: expected at least 1 but got 0.
      {'properties':{'anyOf':{'type':'integer'}}} | {'anyOf':[]} | $.v.anyOf: expected an integer but got [].
      SHAPES | {'kind':'box'} | $.v.w: is required (an integer) but was missing.
      SHAPES | {'kind':'bx'} | $.v.kind: expected one of "dot", "box" but got "bx". Did you mean "box"?
      SHAPES | {'w':1} | $.v: expected a value that fits exactly one of the oneOf schemas but got {"w":1}.
      {'maximum':9007199254740992} | 9007199254740993 | $.v: expected at most 9007199254740992 but got 9007199254740993.
      {'minLength':1} | '' | $.v: expected at least 1 character but got "".
      {'pattern':'^a$'} | 'b' | $.v: expected a string that matches "^a$" but got "b".
      {'uniqueItems':true} | [1,1.0] | $.v: expected no repeated elements but got [1,1.0].
      {'propertyNames':{'maxLength':1}} | {'ab':1} | $.v.ab: is not an allowed name. Names must fit {"maxLength":1}.
      {'unevaluatedProperties':false} | {'a b':1} | $.v["a b"]: is not a known name.
      false | 1 | $.v: expected no value but got 1.
      {'multipleOf':3} | 1e999999999 | $.v: expected a number of at most 1000 digits on each side of the point but got 1E+999999999.
      {'type':'integer'} | '1e999999999' | $.v: expected an integer but got "1e999999999".
      """)
  void aProblemNamesThePlaceWhatWasExpectedAndWhatCame(String schema, String sent, String problem) {
    assertThat(problems(() -> of(schema).arguments(v(sent))))
        .containsExactly("Argument " + problem);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      {}
      {'count':'two','colour':'GREN','dry_run':null}
      {'count':null,'colour':'','ids':[true]}
      """)
  void problemsReadAsTheyDoForJavaTypes(String sent) {
    JsonType<Order> type = Fixtures.TYPES.of(Order.class);
    assertThat(problems(() -> SchemaValidator.of(type.inputSchema()).arguments(object(sent))))
        .containsExactlyInAnyOrderElementsOf(problems(() -> type.bind(json(sent))));
  }

  @Property(tries = 100, seed = "7")
  void quotingArgumentsChangesNothing(
      @ForAll int count, @ForAll boolean dryRun, @ForAll List<Long> ids) {
    SchemaValidator validator = SchemaValidator.of(Fixtures.TYPES.of(Order.class).inputSchema());
    JsonObject exact = JsonObject.of("count", count, "colour", "RED", "dryRun", dryRun, "ids", ids);
    JsonObject quoted =
        exact
            .with("count", "" + count)
            .with("dryRun", "" + dryRun)
            .with("ids", Json.write(ids.stream().map(String::valueOf).toList()));
    assertThat(validator.arguments(exact)).isSameAs(exact);
    assertThat(validator.arguments(quoted)).isEqualTo(exact);
  }

  @Test
  void anOptionalMemberThatIsNullOrEmptyIsLeftOutAndNoDefaultIsAdded() {
    SchemaValidator validator = of("{'type':'integer','default':5}");
    assertThat(List.of(v("null"), v("''"), JsonObject.EMPTY))
        .allMatch(sent -> validator.arguments(sent).isEmpty());
  }

  @Test
  void checkingForgivesNothing() {
    assertThat(problems(() -> of("{'type':'integer'}").check(v("'1'"), "Value")))
        .containsExactly("Value $.v: expected an integer but got \"1\".");
  }

  @Test
  void twentyProblemsAreListed() {
    assertThat(
            problems(
                () ->
                    of("{'items':{'type':'string'}}")
                        .arguments(JsonObject.of("v", Collections.nCopies(25, 1)))))
        .hasSize(21)
        .endsWith("And 5 more problems.");
  }

  @Test
  void messagesAreEnglishInAnyLocale() {
    Locale before = Locale.getDefault();
    Locale.setDefault(Locale.GERMANY);
    try {
      assertThat(problems(() -> of("{'dependentRequired':{'a':['b']}}").arguments(v("{'a':1}"))))
          .containsExactly(
              "Argument $.v: has a missing property 'b' which is dependent required because 'a' is present.");
    } finally {
      Locale.setDefault(before);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      {'prefixItems':[{'type':'string'}]}
      {'$schema':'https://json-schema.org/draft/2019-09/schema','items':[{'type':'string'}]}
      {'$schema':'http://json-schema.org/draft-07/schema#','items':[{'$ref':'#/definitions/s','minimum':9}],'definitions':{'s':{'type':'string'}}}
      {'$schema':'https://json-schema.org/draft-07/schema','items':[{'type':'string'}]}
      {'$schema':'http://json-schema.org/draft-06/schema#','items':[{'type':'string'}]}
      {'$schema':'http://json-schema.org/draft-04/schema#','items':[{'type':'string'}]}
      {'$id':'urn:x:a','prefixItems':[{'$ref':'urn:x:s'}],'$defs':{'s':{'$id':'urn:x:s','type':'string'}}}
      {'$id':'urn:x:a','prefixItems':[{'$ref':'#s'}],'$defs':{'t':{'$anchor':'s','type':'string'}},'default':{'$ref':'x'}}
      """)
  void eachDialectIsHonoured(String schema) {
    assertThat(problems(() -> SchemaValidator.of(object(schema)).check(List.of(1, 2), "Value")))
        .containsExactly("Value $[0]: expected a string but got 1.");
  }

  @Test
  void aSchemaMayReferToABundledMetaSchema() {
    assertThat(
            problems(
                () ->
                    of("{'$ref':'http://json-schema.org/draft-07/schema#'}")
                        .arguments(v("{'title':1}"))))
        .containsExactly("Argument $.v.title: expected a string but got 1.");
  }

  @Test
  void plainMistakesShowAtOnce() {
    assertThat(faults(() -> of("{'$ref':'#/$defs/gone'}")))
        .containsExactly(
            "The schema's $ref \"#/$defs/gone\" points to nothing. Correct it, or add the definition.");
    assertThat(faults(() -> of("{'$ref':'item.json?key=secret'}")))
        .containsExactly(
            "The schema refers to \"item.json\", which is outside it and is never fetched. Copy the definition into $defs.");
    assertThat(faults(() -> SchemaValidator.of(object("{'$schema':'urn:mine'}"))).get(0))
        .startsWith(
            "The schema's dialect \"urn:mine\" is not supported. Leave $schema out for 2020-12");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      {'required':true} | At $.properties.v.required: expected an array but got true.
      {'type':'strng'} | At $.properties.v.type: expected one of "array", "boolean", "integer", "null", "number", "object", "string" or an array but got "strng". Did you mean "string"?
      {'pattern':'('} | The pattern "(" is malformed: Unclosed group.
      {'$ref':'#gone'} | Reference gone cannot be resolved
      """)
  void anInvalidSchemaShowsOnFirstUse(String schema, String why) {
    SchemaValidator validator = of(schema);
    assertThat(faults(() -> validator.arguments(JsonObject.EMPTY)))
        .containsExactly("The schema is invalid. " + why);
  }

  @Test
  void nothingIsLoadedFromAFileTheClassPathOrAServer(@TempDir Path folder) throws Exception {
    Path file = Files.writeString(folder.resolve("s.json"), "{}");
    try (ServerSocketChannel server = ServerSocketChannel.open()) {
      server
          .bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))
          .configureBlocking(false);
      String url = "http://127.0.0.1:" + server.socket().getLocalPort() + "/s";
      for (String address : List.of(file.toUri().toString(), "classpath:draft-07/schema", url)) {
        for (String keyword : List.of("$ref", "$dynamicRef", "$schema")) {
          // The id keeps the check at registration from seeing it.
          SchemaValidator validator = of("{'$id':'urn:x:v','" + keyword + "':'" + address + "'}");
          assertThat(faults(() -> validator.arguments(v("1"))).get(0)).contains("is never fetched");
        }
      }
      assertThat(server.accept()).isNull();
    }
  }

  @Test
  void depthAndWorkAreBounded() {
    String self = "{'$ref':'#/properties/v'}";
    SchemaValidator tree =
        of("{'anyOf':[{'type':'integer'},{'type':'array','items':" + self + "}]}");
    assertThat(tree.arguments(v("[".repeat(250) + "'1'" + "]".repeat(250))))
        .isEqualTo(v("[".repeat(250) + "1" + "]".repeat(250)));
    assertThat(
            problems(() -> tree.arguments(v("'" + "[".repeat(900) + "]".repeat(900) + "'"))).get(0))
        .endsWith("nests more than 256 levels deep.");
    String branch = "{'type':'array','items':" + self + "}";
    for (String endless : List.of(self, "{'anyOf':[" + branch + "," + branch + "]}")) {
      assertThat(problems(() -> of(endless).arguments(v("[".repeat(100) + "1" + "]".repeat(100)))))
          .containsExactly(
              "Argument $: takes too much work to check. Send a smaller or flatter value, or simplify the schema.");
    }
  }
}
