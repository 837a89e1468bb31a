package dev.chela.mcp.oauth;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ChallengeTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "Bearer scope=\"a b\", error=invalid_token",
        "bearer  SCOPE = \"a b\" ,error=\"invalid_token\"",
        "Basic realm=\"x, Bearer scope=\\\"no\\\"\", Bearer error=invalid_token, scope=\"a b\", DPoP scope=\"no\"",
        "Negotiate bearer, scope=no, Bearer scope=\"a b\", error=invalid_token",
        "Negotiate abc==, Bearer scope=\"\\a b\", error=\"invalid_token"
      })
  void findsTheBearerParameters(String header) {
    assertThat(Challenge.parse(header).parameters())
        .isEqualTo(Map.of("scope", "a b", "error", "invalid_token"));
  }

  @Property(seed = "1", tries = 300)
  void anyTextStaysOneValue(@ForAll String text) {
    String header =
        new Challenge(Map.of("error_description", text + "\", scope=\"admin\r\n")).format();

    assertThat(header).matches("[ -~]*");
    assertThat(Challenge.parse(header).parameters()).containsOnlyKeys("error_description");
    assertThat(Challenge.parse(text).scopes()).doesNotContain("");
  }
}
