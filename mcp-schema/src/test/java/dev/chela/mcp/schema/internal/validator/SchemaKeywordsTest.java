package dev.chela.mcp.schema.internal.validator;

import static dev.chela.mcp.schema.Fixtures.faults;
import static dev.chela.mcp.schema.Fixtures.object;
import static dev.chela.mcp.schema.Fixtures.problems;
import static org.assertj.core.api.Assertions.assertThat;

import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.schema.Fixtures;
import dev.chela.mcp.schema.SchemaValidator;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Keywords that validators disagree on. */
class SchemaKeywordsTest {
  private static JsonObject around(String member) {
    return object(
        "{'type':'object','properties':{'v':" + member + "},'$defs':{'s':{'type':'string'}}}");
  }

  private static JsonObject v(String value) {
    return object("{'v':" + value + "}");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "'type':'string'",
        "'type':['string','integer'],'minLength':1",
        "'type':'string','enum':['a']",
        "'const':'a'",
        "'$ref':'#/$defs/s'",
        "'allOf':[{'$ref':'#/$defs/s'}]",
        "'anyOf':[{'type':'string'},{'type':'integer'}]",
        "'oneOf':[{'pattern':'a'},{'pattern':'b'}]"
      })
  void aNullableMemberKeepsItsNull(String keywords) {
    JsonObject schema = around("{'nullable':true," + keywords + "}");
    for (JsonObject each :
        new JsonObject[] {schema, schema.withAll(object("{'required':['v']}"))}) {
      SchemaValidator validator = SchemaValidator.of(each);
      assertThat(validator.arguments(v("null"))).isEqualTo(v("null"));
      assertThat(validator.arguments(v("'a'"))).isEqualTo(v("'a'"));
      assertThat(problems(() -> validator.arguments(v("[]")))).hasSize(1);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      {'additionalProperties':{'type':'string'}} | {'a':null} | $.v.a: expected a string but got null.
      {'patternProperties':{'a':{'type':'integer'}}} | {'a':''} | $.v.a: expected an integer but got "".
      {'type':['integer','null']} | '' | $.v: expected an integer or null but got "".
      {'type':'integer','nullable':true} | '' | $.v: expected an integer or null but got "".
      {'nullable':true,'items':{'type':'string'}} | [null] | $.v[0]: expected a string but got null.
      {'const':{'nullable':true,'type':'a'}} | 1 | $.v: expected {"nullable":true,"type":"a"} but got 1.
      """)
  void whatMayMeanSomethingIsNotDropped(String member, String sent, String problem) {
    assertThat(problems(() -> SchemaValidator.of(around(member)).arguments(v(sent))))
        .containsExactly("Argument " + problem);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "draft-04/schema#",
        "draft-06/schema#",
        "draft-07/schema#",
        "draft/2019-09/schema",
        "draft/2020-12/schema"
      })
  void formatAndContentOnlyDescribe(String draft) {
    JsonObject sent = v("'https://example.com/?page[size]=5'");
    for (String keyword :
        new String[] {
          "'format':'uri'",
          "'format':'date'",
          "'contentEncoding':'base64'",
          "'contentMediaType':'application/json'"
        }) {
      JsonObject schema =
          around("{'pattern':'h'," + keyword + "}")
              .with("$schema", "http://json-schema.org/" + draft);
      assertThat(SchemaValidator.of(schema).arguments(sent)).isSameAs(sent);
    }
  }

  /** The texts are JSON strings, so that they can have escapes. */
  @ParameterizedTest
  @CsvSource(
      delimiter = ' ',
      textBlock =
          """
      ^\\s$ \\u00a0 \\u0085
      ^[^\\S]$ \\ufeff a
      ^.$ \\u0085 \\u2028
      ^a$ a a\\n
      a\\b aé ab
      ^[\\b]$ \\b b
      ^\\v$ \\u000b \\n
      ^\\cj$ \\n *
      ^{a}$ {a} a
      ^a{1,2147483647}$ aa a{1,2147483647}
      ^a{2,99999999999999999999}$ aa a
      ^[\\w-.]+$ a-. /
      ^[\\000-\\037]$ \\t a
      ^\\ud83d\\ude00{2}$ 😀😀 😀
      (?<=^.)a 😀a bba
      (?<=a+b+)c aabbc bc
      ^(?<a_b>x)\\k<a_b>$ xx x
      ^(a)?b\\1$ b ab
      ^[\\p{Letter}\\p{Decimal_Number}]+$ é٣ _
      ^\\P{Script=Greek}$ a α
      ^\\p{Alpha}\\p{White_Space}$ é\\u00a0 1\\u00a0
      ^(?i:é)a$ Éa éA
      """)
  void patternsAreEcmaScripts(String pattern, String fits, String misfits) {
    SchemaValidator validator = SchemaValidator.of(JsonObject.of("pattern", pattern));
    validator.check(Fixtures.json("'" + fits + "'"), "Value");
    assertThat(problems(() -> validator.check(Fixtures.json("'" + misfits + "'"), "Value")))
        .singleElement()
        .asString()
        .contains("a string that matches");
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " -> ",
      textBlock =
          """
      (?i)a -> is malformed: ECMAScript has no such group, at index 0.
      (?P<n>a) -> is malformed: ECMAScript has no such group, at index 0.
      \\Aa -> is malformed: ECMAScript has no \\A.
      a++ -> is malformed: Nothing to repeat at index 2.
      a{,3} -> is malformed: A repeat needs its minimum, as in {0,3}.
      [[:alpha:]] -> is malformed: ECMAScript has no class within a class. Write a bracket as \\[ or \\].
      [b-a] -> is malformed: A range is out of order.
      \\2(a) -> is malformed: There is no group 2.
      \\p{Alnum} -> cannot be checked here: The property Alnum is unknown.
      """)
  void anotherLanguagesPatternIsNotGuessedAt(String pattern, String why) {
    assertThat(faults(() -> SchemaValidator.of(JsonObject.of("pattern", pattern)).check("", "At")))
        .singleElement()
        .asString()
        .startsWith("The schema is invalid. The pattern ")
        .endsWith(why);
  }
}
