package dev.chela.mcp.protocol.internal.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.URI;
import java.net.URLEncoder;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.CharRange;
import net.jqwik.api.constraints.Chars;
import org.junit.jupiter.api.Test;

class WebUrlsTest {
  @Property(tries = 300, seed = "1")
  void anyTextAfterTheHostIsTakenAndEncodedOnce(
      @ForAll @CharRange(from = ' ', to = '~') @Chars({'\u00e9', '\n'}) String rest) {
    URI url = WebUrls.parse("https://[::1]:8/" + rest);

    assertThat(url.getRawAuthority()).isEqualTo("[::1]:8");
    assertThat(WebUrls.parse(url.toString())).hasToString(url.toString());
  }

  @Property(tries = 100, seed = "1")
  void aValidUrlIsLeftAlone(@ForAll String value) {
    String url = "http://my_host/a;b=c/@d?p[x]=" + URLEncoder.encode(value, UTF_8) + "#/f?g";

    assertThat(WebUrls.parse(url)).hasToString(url);
  }

  @Test
  void aPasswordKeepsItsCharacters() {
    assertThat(WebUrls.parse("http://me:p|@^%s@host/").getUserInfo()).isEqualTo("me:p|@^%s");
  }

  @Test
  void aBadHostIsRefusedWithoutQuotingTheUrl() {
    assertThatThrownBy(() -> WebUrls.parse("http://a|b/?key=secret"))
        .hasMessage("The URL is not valid: Illegal character in authority")
        .hasNoCause();
  }
}
