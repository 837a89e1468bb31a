package dev.chela.mcp.schema.internal.validator;

import static dev.chela.mcp.schema.Fixtures.faults;
import static dev.chela.mcp.schema.Fixtures.json;
import static dev.chela.mcp.schema.Fixtures.object;
import static dev.chela.mcp.schema.Fixtures.problems;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.networknt.schema.InputFormat;
import com.networknt.schema.Schema;
import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.schema.Fixtures;
import dev.chela.mcp.schema.SchemaValidator;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ImpossibleSchemasTest {
  private static JsonObject requiring(String member) {
    return object("{'type':'object','required':['v'],'properties':{'v':" + member + "}}");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      false | $.v: its schema is false. Remove it.
      {'not':{}} | $.v: its "not" forbids every value. Remove it.
      {'enum':[]} | $.v: its type, enum and const have no value in common. Make them agree.
      {'type':'string','enum':[1,2]} | $.v: its type, enum and const have no value in common. Make them agree.
      {'type':'integer','minimum':5,'maximum':1} | $.v: minimum is 5, but maximum is 1. Correct one.
      {'type':'number','exclusiveMinimum':1,'maximum':1} | $.v: exclusiveMinimum is 1, but maximum is 1. Correct one.
      {'type':'string','minLength':2,'allOf':[{'maxLength':1}]} | $.v: minLength is 2, but maxLength is 1. Correct one.
      {'type':'array','minItems':1,'items':false} | $.v[0]: its schema is false. Remove it.
      {'type':'object','required':['a'],'maxProperties':0} | $.v: it requires more members than maxProperties allows. Correct one.
      {'type':'object','allOf':[{'additionalProperties':false},{'required':['a'],'properties':{'a':{}}}]} | $.v.a: it is required, but additionalProperties forbids it. Add it to properties.
      {'type':'object','additionalProperties':false,'oneOf':[{'required':['a']},{'required':['b']}]} | $.v.a: it is required, but additionalProperties forbids it. Add it to properties.
      {'$ref':'#'} | $.v.v: it must contain itself without end. Make it optional.
      {'$ref':'#/properties/v'} | $.v: its $ref leads back to itself. Point it at a definition.
      """)
  void aContradictionIsNamed(String member, String why) {
    assertThat(faults(() -> SchemaValidator.of(requiring(member)).verify()))
        .containsExactly("No value can pass the schema. At " + why);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{'pattern':'('}",
        "{'patternProperties':{'[':{}}}",
        "{'type':'text'}",
        "{'required':true}",
        "{'items':[{}]}",
        "{'exclusiveMinimum':true}",
        "{'minLength':'1'}",
        "{'properties':{'a':'string'}}",
        "{'$ref':'#gone'}",
        "{'$ref':'#/a%20b'}",
        "{'$dynamicRef':'other.json'}",
        "{'$id':'urn:x:v','$schema':'urn:mine'}",
        "{'$id':'urn:x:v','items':{'$ref':'urn:x:other'}}",
        "{'$id':'urn:x:v','items':{'$ref':'#/$defs/a'},'$defs':{'a':{'items':{'$ref':'#/$defs/b'}}}}"
      })
  void anInvalidSchemaFailsAtOnceUnlessItIsAPeers(String member) {
    assertThat(faults(() -> SchemaValidator.of(requiring(member)).verify())).hasSize(1);
    SchemaValidator peer = SchemaValidator.ofPeer(requiring(member));
    peer.check(object("{'v':[[1]]}"), "Value");
    assertThat(peer.arguments(JsonObject.EMPTY)).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{'type':'object','properties':{'a':false}}",
        "{'minimum':5,'maximum':1}",
        "{'type':'integer','enum':[1.0]}",
        "{'type':'string','enum':[1],'nullable':true}",
        "{'anyOf':[{'$ref':'#'},{'type':'null'}]}",
        "{'type':'array','items':{'$ref':'#'}}",
        "{'type':'object','required':['a'],'patternProperties':{'^a':{}},'additionalProperties':false}",
        "{'type':'object','required':['a'],'allOf':[{'properties':{'a':{}}}],'unevaluatedProperties':false}"
      })
  void aSchemaThatSomeValuePassesIsKept(String member) {
    SchemaValidator validator = SchemaValidator.of(requiring(member));
    assertThat(validator.verify()).isSameAs(validator);
  }

  @Test
  void aPeersValidatorStillRefusesWhatIsSurelyWrong() {
    SchemaValidator peer = SchemaValidator.ofPeer(requiring("{'type':'integer'}"));
    assertThat(problems(() -> peer.check(object("{'v':'1'}"), "Value")))
        .containsExactly("Value $.v: expected an integer but got \"1\".");
  }

  private static final List<String> KEYWORDS =
      List.of(
          ("'type':'object' 'type':'array' 'type':'string' 'type':'integer' 'type':['number','null']"
                  + " 'enum':[1,'a',null] 'const':'ab' 'required':['a'] 'required':['b']"
                  + " 'minimum':1 'maximum':0.5 'exclusiveMaximum':1 'minLength':2 'maxLength':1"
                  + " 'minItems':1 'maxItems':0 'maxProperties':1 'pattern':'b' 'uniqueItems':true"
                  + " 'properties':{'a':S} 'properties':{'a':S,'b':S} 'additionalProperties':S"
                  + " 'patternProperties':{'a':S} 'unevaluatedProperties':S 'items':S"
                  + " 'prefixItems':[S] 'anyOf':[S,S] 'oneOf':[S,S] 'allOf':[S,S] 'not':S")
              .split(" "));

  private static final List<Object> VALUES =
      Stream.of(
              ("null true 0 1 1.0 1.5 'a' 'ab' [] [1] [1,1] ['a',null] {} {'a':1} {'a':null}"
                      + " {'b':'ab'} {'a':{'a':0},'b':[]}")
                  .split(" "))
          .map(text -> json(text))
          .toList();

  private static Object schema(Random random, int depth) {
    if (depth > 2 || (depth > 0 && random.nextInt(5) == 0)) {
      return random.nextBoolean();
    }
    JsonObject schema = JsonObject.EMPTY;
    for (int i = random.nextInt(4); i >= 0; i--) {
      String keyword = KEYWORDS.get(random.nextInt(KEYWORDS.size()));
      while (keyword.contains("S")) {
        keyword = keyword.replaceFirst("S", Json.write(schema(random, depth + 1)));
      }
      schema = schema.withAll(object("{" + keyword + "}"));
    }
    return schema;
  }

  @Property(tries = 400, seed = "15")
  void theShortCutsAgreeWithAFullValidator(@ForAll long seed) {
    JsonObject schema = (JsonObject) schema(new Random(seed), 0);
    Schema judge = Fixtures.judge(schema);
    SchemaValidator validator = SchemaValidator.of(schema);
    boolean impossible = catchThrowable(validator::verify) != null;
    for (Object value : VALUES) {
      boolean passes = judge.validate(Json.write(value), InputFormat.JSON).isEmpty();
      assertThat(catchThrowable(() -> validator.check(value, "Value")) == null)
          .as("%s for %s", value, schema)
          .isEqualTo(passes);
      assertThat(passes && impossible).as("%s for %s", value, schema).isFalse();
    }
  }
}
