package dev.chela.mcp.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.util.Base64;
import org.jspecify.annotations.Nullable;

/**
 * The text or bytes of a resource.
 *
 * @param json the wire form
 */
public record ResourceContents(JsonObject json) implements JsonView {
  /** Makes contents that are text. */
  public static ResourceContents ofText(String uri, String mimeType, String text) {
    return of(uri, mimeType, "text", text);
  }

  /** Makes contents that are bytes. */
  public static ResourceContents ofBytes(String uri, String mimeType, byte[] bytes) {
    return of(uri, mimeType, "blob", Base64.getEncoder().encodeToString(bytes));
  }

  private static ResourceContents of(String uri, String mimeType, String field, String value) {
    return new ResourceContents(
        JsonObject.of(
            "uri",
            requireNonNull(uri),
            "mimeType",
            requireNonNull(mimeType),
            field,
            requireNonNull(value)));
  }

  /** Returns the resource's URI. */
  public String uri() {
    return json.string("uri", "");
  }

  /** Returns the media type, or null if the server gave none. */
  public @Nullable String mimeType() {
    return json.string("mimeType");
  }

  /** Returns the text, or null if the contents are bytes. */
  public @Nullable String text() {
    return json.string("text");
  }

  /**
   * Returns the bytes, or the text in UTF-8.
   *
   * @throws IllegalArgumentException if the peer did not send Base64
   */
  public byte[] bytes() {
    String text = text();
    return text != null ? text.getBytes(UTF_8) : decode(json.string("blob", ""));
  }

  /** Some encoders break Base64 into lines. */
  static byte[] decode(String base64) {
    return (base64.indexOf('\n') < 0 ? Base64.getDecoder() : Base64.getMimeDecoder())
        .decode(base64);
  }
}
