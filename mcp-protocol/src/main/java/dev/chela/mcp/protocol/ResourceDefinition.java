package dev.chela.mcp.protocol;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CheckReturnValue;
import org.jspecify.annotations.Nullable;

/**
 * A resource as {@code resources/list} shows it, or a family of them as {@code
 * resources/templates/list} does.
 *
 * @param json the wire form
 */
@CheckReturnValue
public record ResourceDefinition(JsonObject json) implements Definition {
  /**
   * Defines a resource, or a template if {@code uri} has a variable, as {@code notes://{id}} does.
   * An empty description is left out.
   */
  public static ResourceDefinition of(String uri, String name, String description) {
    return new ResourceDefinition(
        JsonObject.of(uri.contains("{") ? "uriTemplate" : "uri", uri, "name", requireNonNull(name))
            .withOptional("description", description.isEmpty() ? null : description));
  }

  /** Returns the URI, or the URI template. */
  public String uri() {
    return json.string(isTemplate() ? "uriTemplate" : "uri", "");
  }

  /** Returns whether this stands for every URI that matches a template. */
  public boolean isTemplate() {
    return json.containsKey("uriTemplate");
  }

  /** Returns the media type, or null if the server gave none. */
  public @Nullable String mimeType() {
    return json.string("mimeType");
  }

  /** Returns a copy with a media type. */
  public ResourceDefinition withMimeType(String mimeType) {
    return new ResourceDefinition(json.with("mimeType", mimeType));
  }

  /** Returns a copy with a name to show people. */
  public ResourceDefinition withTitle(String title) {
    return new ResourceDefinition(json.with("title", title));
  }
}
