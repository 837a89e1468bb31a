package dev.chela.mcp.oauth;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.chela.mcp.http.HttpTransport;
import java.net.URI;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The addresses are literals, so nothing is looked up, and nothing is connected to. */
class UrlGuardTest {
  @ParameterizedTest
  @CsvSource({
    "https://203.0.113.1/mcp, https://198.51.100.1/token, ",
    "https://203.0.113.1/mcp, http://198.51.100.1/token, not an https URL",
    "https://203.0.113.1/mcp, http://203.0.113.1/token, not an https URL",
    "https://203.0.113.1/mcp, http://127.0.0.1/token, not an https URL",
    "https://203.0.113.1/mcp, https://127.0.0.1/token, more private",
    "https://203.0.113.1/mcp, https://10.0.0.1/token, more private",
    "https://203.0.113.1/mcp, https://100.64.0.1/token, more private",
    "https://203.0.113.1/mcp, https://[fd00::1]/token, more private",
    "https://203.0.113.1/mcp, https://[::ffff:10.0.0.1]/token, more private",
    "https://203.0.113.1/mcp, javascript:alert(1), not an https URL",
    "http://10.0.0.1/mcp, http://10.0.0.1/token, Use its https URL",
    "https://10.0.0.1/mcp, https://10.0.0.2/token, ",
    "https://10.0.0.1/mcp, https://127.0.0.1/token, more private",
    "http://127.0.0.1/mcp, http://localhost:9/token, ",
    "http://127.0.0.1/mcp, http://10.0.0.1/token, not an https URL",
    "http://127.0.0.1/mcp, https://[fe80::1]/token, more private"
  })
  void aServerCannotSteerTheClient(URI server, String url, String problem) {
    UrlGuard guard = new UrlGuard(HttpTransport.to(server), null);

    if (problem == null) {
      assertThat(guard.check(url, "token endpoint")).hasToString(url);
    } else {
      assertThatThrownBy(() -> guard.check(url, "token endpoint")).hasMessageContaining(problem);
    }
  }

  @ParameterizedTest
  @CsvSource({"https://10.0.0.1, true", "http://127.0.0.1:9, true", "http://10.0.0.1, false"})
  void aNamedIssuerMayBePrivateButNotInTheClear(URI issuer, boolean isAllowed) {
    UrlGuard guard = new UrlGuard(HttpTransport.to("https://203.0.113.1/mcp"), issuer);
    String url = issuer + "/token";

    if (isAllowed) {
      assertThat(guard.check(url, "token endpoint")).hasToString(url);
    } else {
      assertThatThrownBy(() -> guard.check(url, "token endpoint"))
          .hasMessageContaining("Use its https URL");
    }
  }

  @Test
  void aServerInTheClearGetsNoTokenEvenIfItsMetadataIsOnHttps() {
    URI server = URI.create("http://203.0.113.1/mcp");
    Challenge challenge = Challenge.parse("Bearer resource_metadata=\"https://203.0.113.1/about\"");
    Discovery withoutHttp = new Discovery(null, new UrlGuard(HttpTransport.to(server), null));

    assertThatThrownBy(() -> withoutHttp.find(server, challenge, null, null))
        .hasMessage(
            "The server \"http://203.0.113.1\" is not an https URL, so OAuth's secrets would travel in the clear. Use its https URL, or a tunnel to it on 127.0.0.1");
  }
}
