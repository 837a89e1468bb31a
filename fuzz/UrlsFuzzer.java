package dev.chela.mcp.protocol.internal;

import static dev.chela.fuzz.Input.same;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.chela.fuzz.Input;
import dev.chela.mcp.protocol.internal.web.WebUrls;
import java.net.URI;

/** Whatever follows a URL's host is taken, leaves the host alone, and is encoded only once. */
public final class UrlsFuzzer {
  private static final String[] WORDS = {"?", "#", "/", "%", "%7C", "|", "@", "[", "://", " ", "é"};

  public static void fuzzerTestOneInput(byte[] data) {
    URI url = WebUrls.parse("https://host/" + new String(new Input(data).bytes(4000, WORDS), UTF_8));

    same("The host", "host", url.getRawAuthority());
    same("Read again", url.toString(), WebUrls.parse(url.toString()).toString());
  }
}
