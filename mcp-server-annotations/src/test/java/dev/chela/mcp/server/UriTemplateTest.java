package dev.chela.mcp.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.schema.DeclarationException;
import java.net.URLEncoder;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class UriTemplateTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          a://{x}/{y} | a://1/2 | {"x":"1","y":"2"}
          a://{x} | a://1/2 | null
          a://{x} | a:// | null
          a://{+x}/end | a://1/2/end | {"x":"1/2"}
          a://{name}.{ext} | a://x.tar.gz | {"name":"x.tar","ext":"gz"}
          a://f{.ext} | a://f.md | {"ext":"md"}
          a://r{/path*} | a://r/1/2%2F3 | {"path":["1","2/3"]}
          a://{x,y} | a://1,2 | {"x":"1","y":"2"}
          a://p{#part} | a://p#top | {"part":"top"}
          a://{x}{?q,n} | a://1?n=2&other=3&q=a%26b | {"x":"1","n":"2","q":"a&b"}
          a://s{?tag*} | a://s?tag=1&tag=2 | {"tag":["1","2"]}
          a://s{?q} | a://s | {}
          a://s?v=1{&q} | a://s?v=1&q=2 | {"q":"2"}
          a://{x}?v=1&w=2{&q} | a://7?v=1&w=2&q=3 | {"x":"7","q":"3"}
          a://{x}{y} | a://%41%C3%A9 | {"x":"A","y":"é"}
          a://{x}2{y} | a://a2b%20c | {"x":"a","y":"b c"}
          a://{x}{y} | a://😀 | null
          """)
  void matches(String template, String uri, String variables) {
    assertThat(Json.write(new UriTemplate(template).match(uri))).isEqualTo(variables);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "a://{x",
        "a://x}",
        "a://{}",
        "a://{x:3}",
        "a://{;x}",
        "a://{x}/{x}",
        "a://{?q}/more",
        "a://{{x}}"
      })
  void refusesWhatItCannotMatch(String template) {
    assertThatThrownBy(() -> new UriTemplate(template))
        .isInstanceOf(DeclarationException.class)
        .hasMessageContaining(template);
  }

  @Property(seed = "1", tries = 300)
  void whatIsExpandedMatchesBack(@ForAll String first, @ForAll String second) {
    String x = "x" + first.replaceAll("[\\x00.]", "");
    String uri = "a://" + encode(x) + "/page?q=" + encode(second);

    assertThat(new UriTemplate("a://{x}/page{?q}").match(uri))
        .isEqualTo(JsonObject.of("x", x, "q", second));
  }

  @ParameterizedTest
  @CsvSource({
    "%FF, escapes that are not UTF-8",
    "%C3, escapes that are not UTF-8",
    "%-0, a % that starts no escape; write it as %25"
  })
  void refusesEscapesThatStandForNoText(String value, String cause) {
    for (String uri : new String[] {"a://" + value, "a://x?q=" + value}) {
      assertThatThrownBy(() -> new UriTemplate("a://{x}{?q}").match(uri))
          .hasMessageContaining('"' + value + "\" in the URI has " + cause);
    }
  }

  @Test
  void aLongUriDoesNotMakeItBacktrack() {
    assertThat(new UriTemplate("a://{+a}/{+b}/{+c}/{+d}/end").match("a://" + "x/".repeat(100_000)))
        .isNull();
  }

  private static String encode(String value) {
    return URLEncoder.encode(value, UTF_8).replace("+", "%20");
  }
}
