package dev.chela.conformance;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.chela.mcp.protocol.Content;
import dev.chela.mcp.protocol.JsonObject;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;

/** The files that lie beside these classes. */
final class Assets {
  private Assets() {}

  static Content.Image image() {
    return Content.image(bytes("pixel.png"), "image/png");
  }

  static JsonObject json(String name) {
    return JsonObject.parse(new String(bytes(name), UTF_8));
  }

  static byte[] bytes(String name) {
    try (InputStream in = requireNonNull(Assets.class.getResourceAsStream(name), name)) {
      return in.readAllBytes();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
