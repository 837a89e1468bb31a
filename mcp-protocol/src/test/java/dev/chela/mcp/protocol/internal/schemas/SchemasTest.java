package dev.chela.mcp.protocol.internal.schemas;

import static org.assertj.core.api.Assertions.assertThat;

import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.JsonObject;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SchemasTest {
  private static final JsonObject TARGETS =
      object("{'$defs':{'a/b~':1,'c d+':1,'50%':1},'anyOf':[0,1]}");

  private static JsonObject object(String text) {
    return (JsonObject) Json.parse(text.replace('\'', '"'));
  }

  @ParameterizedTest
  @ValueSource(strings = {"#/$defs/a~1b~0", "#/$defs/c%20d+", "#/%24defs/50%25", "#/anyOf/1"})
  void followsEscapesAndIndexes(String reference) {
    assertThat(Schemas.follow(TARGETS, reference)).isEqualTo(1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "#name", "other#/anyOf/1", "#/anyOf/2", "#/anyOf/x", "#/%", "#/no/a"})
  void findsNothingForOtherReferences(String reference) {
    assertThat(Schemas.follow(TARGETS, reference)).isNull();
  }

  @Test
  void visitsSchemasButNotData() {
    List<String> paths = new ArrayList<>();
    Schemas.forEach(
        object("{'default':{'items':{}},'properties':{'default':{'anyOf':[true,{}]}}}"),
        "$",
        (schema, path) -> paths.add(path));
    assertThat(paths).containsExactly("$", "$.properties.default", "$.properties.default.anyOf[1]");
  }

  @Test
  void rewritesSchemasButNotData() {
    JsonObject schema = object("{'const':{},'properties':{'const':{}},'x-more':[{}]}");
    assertThat(Schemas.rewrite(schema, part -> part.with("n", 1)))
        .isEqualTo(object("{'const':{},'properties':{'const':{'n':1}},'x-more':[{'n':1}],'n':1}"));
  }
}
