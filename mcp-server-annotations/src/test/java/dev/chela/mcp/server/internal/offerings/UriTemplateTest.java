package dev.chela.mcp.server.internal.offerings;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.schema.DeclarationException;
import java.net.URLEncoder;
import java.util.HexFormat;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.AlphaChars;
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
          a://é@b/{x} | A://%c3%a9%40%62/1 | {"x":"1"}
          a://{x} | %41%3A//1 | {"x":"1"}
          a://{x}:{y} | a://1%3A2:3%3a4 | {"x":"1:2","y":"3:4"}
          a://{x,y} | a://1,2%2C3 | {"x":"1","y":"2,3"}
          a://s{?q} | a://s?%71=%2541 | {"q":"%41"}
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

  @Property(seed = "1", tries = 300)
  void escapingALetterChangesNothing(@ForAll @AlphaChars String word, @ForAll long choices) {
    String uri = "a://é x/" + word + "z";
    StringBuilder spelt = new StringBuilder("a://");
    for (int i = 4; i < uri.length(); i++) {
      String letter = uri.substring(i, i + 1);
      spelt.append(
          (choices >> i & 1) == 0 || letter.equals("/")
              ? letter
              : HexFormat.of().withPrefix("%").formatHex(letter.getBytes(UTF_8)));
    }

    assertThat(Uris.normal(spelt.toString())).isEqualTo(Uris.normal(uri));
    assertThat(Uris.folded(spelt.toString())).isEqualTo(Uris.folded(uri));
    assertThat(new UriTemplate("a://é%20x/{x}").match(spelt.toString()))
        .isEqualTo(JsonObject.of("x", word + "z"));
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
          .hasMessageContaining(value + "\" has " + cause);
    }
  }

  @Test
  void halfASurrogatePairIsNoDelimiter() {
    assertThat(new UriTemplate("a://{x}{?q}").match("a://pay\uD800"))
        .isEqualTo(JsonObject.of("x", "pay\uFFFD"));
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
