package dev.chela.mcp.protocol;

import java.util.List;

/**
 * One turn of a conversation, in a prompt or a sampling request.
 *
 * @param json the wire form
 */
public record PromptMessage(JsonObject json) implements JsonView {
  /** Makes a turn of the user's. */
  public static PromptMessage user(String text) {
    return user(Content.text(text));
  }

  /** Makes a turn of the user's. */
  public static PromptMessage user(Content content) {
    return new PromptMessage(JsonObject.of("role", "user", "content", content));
  }

  /** Makes a turn of the model's. */
  public static PromptMessage assistant(String text) {
    return assistant(Content.text(text));
  }

  /** Makes a turn of the model's. */
  public static PromptMessage assistant(Content content) {
    return new PromptMessage(JsonObject.of("role", "assistant", "content", content));
  }

  /** Returns {@code user} or {@code assistant}. */
  public String role() {
    return json.string("role", "user");
  }

  /** Returns the content: one block, or in sampling possibly several. */
  public List<Content> content() {
    return json.get("content") instanceof JsonObject block
        ? List.of(Content.from(block))
        : json.objects("content", Content::from);
  }

  /** Returns the text blocks joined by line breaks, or an empty string. */
  public String text() {
    return ToolResult.of(content()).text();
  }
}
