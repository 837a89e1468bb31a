package dev.chela.cli.targets;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.URI;
import java.util.List;
import java.util.Map;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.CharRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Nothing here connects to anything. */
class ProxyVariablesTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          http://a.test/mcp        | ''                | http://plain.test:1
          https://a.test/mcp       | ''                | http://secure.test:2
          https://a.test/mcp       | *                 |
          https://A.test./mcp      | 'b.test, a.TEST'  |
          https://x.a.test/mcp     | a.test            |
          https://x.a.test/mcp     | .a.test           |
          https://x.a.test/mcp     | *.a.test          |
          https://banana.test/mcp  | a.test            | http://secure.test:2
          https://a.test/mcp       | a.test:443        |
          https://a.test:8443/mcp  | a.test:443        | http://secure.test:2
          http://my_box:80/mcp     | my_box            |
          http://192.0.2.7/mcp     | 192.0.2.0/24      |
          http://198.51.100.7/mcp  | 192.0.2.0/24      | http://plain.test:1
          http://a.test/mcp        | 192.0.2.0/24      | http://plain.test:1
          http://[2001:db8::1]/mcp | 2001:db8::1       |
          http://[2001:db8::1]/mcp | 2001:db8::/32     |
          http://localhost:80/mcp  | ''                |
          http://127.0.0.1/mcp     | ''                |
          http://[::1]/mcp         | ''                |
          """)
  void theSchemeChoosesTheProxyUnlessTheHostIsExempt(URI url, String noProxy, URI proxy) {
    Map<String, String> environment =
        Map.of(
            "HTTP_PROXY",
            "plain.test:1",
            "HTTPS_PROXY",
            "http://secure.test:2",
            "NO_PROXY",
            noProxy);
    assertThat(new ProxyVariables(environment).proxyFor(url)).isEqualTo(proxy);
  }

  @Test
  void theLowerCaseVariableWins() {
    assertThat(
            new ProxyVariables(Map.of("http_proxy", "a.test", "HTTP_PROXY", "b.test"))
                .proxyFor(URI.create("http://c.test")))
        .hasHost("a.test");
  }

  @ParameterizedTest
  @ValueSource(strings = {"socks5://me:secret@a.test", "http://me:sec ret@a.test", "http://"})
  void anUnusableProxyIsNamedButNotQuoted(String proxy) {
    assertThatThrownBy(
            () ->
                new ProxyVariables(Map.of("HTTP_PROXY", proxy))
                    .proxyFor(URI.create("http://c.test")))
        .hasMessage(
            "HTTP_PROXY must be an http or https URL, such as http://proxy.example.com:3128, with any password percent-encoded")
        .hasNoCause();
  }

  @Property(seed = "1", tries = 200)
  void aHeadersValueIsKeptInEitherForm(@ForAll @CharRange(from = ' ', to = '~') String middle) {
    String value = "<" + middle + ">";
    assertThat(Urls.headers(List.of("A: " + value, "B=" + value)))
        .isEqualTo(Map.of("A", value, "B", value));
  }
}
