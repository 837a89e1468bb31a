package dev.chela.mcp.protocol;

import static java.util.Objects.requireNonNull;

import java.util.Base64;

/** One block of a tool result or a prompt. */
public sealed interface Content extends JsonView {
  /** Makes a text block. */
  static Text text(String text) {
    return new Text(JsonObject.of("type", "text", "text", requireNonNull(text)));
  }

  /** Makes an image block, of a type such as {@code image/png}. */
  static Image image(byte[] data, String mimeType) {
    return new Image(media("image", data, mimeType));
  }

  /** Makes an audio block, of a type such as {@code audio/wav}. */
  static Audio audio(byte[] data, String mimeType) {
    return new Audio(media("audio", data, mimeType));
  }

  /** Makes a block that points to a resource, which the client may read. */
  static ResourceLink link(ResourceDefinition resource) {
    return new ResourceLink(JsonObject.of("type", "resource_link").withAll(resource.json()));
  }

  /** Makes a block that holds a resource's contents. */
  static EmbeddedResource resource(ResourceContents contents) {
    return new EmbeddedResource(JsonObject.of("type", "resource", "resource", contents));
  }

  /** Returns the view that suits the block's {@code type}. */
  static Content from(JsonObject json) {
    return switch (json.string("type", "")) {
      case "text" -> new Text(json);
      case "image" -> new Image(json);
      case "audio" -> new Audio(json);
      case "resource_link" -> new ResourceLink(json);
      case "resource" -> new EmbeddedResource(json);
      default -> new Other(json);
    };
  }

  private static JsonObject media(String type, byte[] data, String mimeType) {
    String base64 = Base64.getEncoder().encodeToString(data);
    return JsonObject.of("type", type, "data", base64, "mimeType", requireNonNull(mimeType));
  }

  /** Returns the block's type on the wire, such as {@code text}. */
  default String type() {
    return json().string("type", "");
  }

  /**
   * Text.
   *
   * @param json the wire form
   */
  record Text(JsonObject json) implements Content {
    /** Returns the text. */
    public String text() {
      return json.string("text", "");
    }
  }

  /** An image or a sound. */
  sealed interface Media extends Content {
    /**
     * Returns the decoded bytes.
     *
     * @throws IllegalArgumentException if the peer did not send Base64
     */
    default byte[] data() {
      return ResourceContents.decode(json().string("data", ""));
    }

    /** Returns the media type. */
    default String mimeType() {
      return json().string("mimeType", "application/octet-stream");
    }
  }

  /**
   * An image.
   *
   * @param json the wire form
   */
  record Image(JsonObject json) implements Media {}

  /**
   * A sound.
   *
   * @param json the wire form
   */
  record Audio(JsonObject json) implements Media {}

  /**
   * A pointer to a resource.
   *
   * @param json the wire form
   */
  record ResourceLink(JsonObject json) implements Content {
    /** Returns the resource pointed to. */
    public ResourceDefinition resource() {
      return new ResourceDefinition(json.without("type"));
    }
  }

  /**
   * A resource's contents.
   *
   * @param json the wire form
   */
  record EmbeddedResource(JsonObject json) implements Content {
    /** Returns the contents. */
    public ResourceContents contents() {
      return new ResourceContents(json.object("resource"));
    }
  }

  /**
   * A block of any other type, kept whole.
   *
   * @param json the wire form
   */
  record Other(JsonObject json) implements Content {}
}
