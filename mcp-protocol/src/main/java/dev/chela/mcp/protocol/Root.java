package dev.chela.mcp.protocol;

import static java.util.Objects.requireNonNullElse;

import java.nio.file.Path;

/**
 * A folder or file that the host invites a server to work in.
 *
 * @param json the wire form
 */
public record Root(JsonObject json) implements JsonView {
  /** Makes a root named after the last part of its path. */
  public static Root of(Path path) {
    Path absolute = path.toAbsolutePath().normalize();
    String name = requireNonNullElse(absolute.getFileName(), absolute).toString();
    return new Root(JsonObject.of("uri", absolute.toUri().toString(), "name", name));
  }

  /** Returns the {@code file:} URI. */
  public String uri() {
    return json.string("uri", "");
  }

  /** Returns a name to show people, or an empty string. */
  public String name() {
    return json.string("name", "");
  }
}
