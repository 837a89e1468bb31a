package dev.chela.mcp.protocol;

import com.google.errorprone.annotations.CheckReturnValue;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a tool call gave. A tool that ran and failed gives a result too, with {@link #isError} set.
 *
 * @param json the wire form
 */
@CheckReturnValue
public record ToolResult(JsonObject json) implements JsonView {
  /** Makes a successful result. */
  public static ToolResult of(Content... content) {
    return of(Arrays.asList(content));
  }

  /** Makes a successful result. */
  public static ToolResult of(List<? extends Content> content) {
    return new ToolResult(JsonObject.of("content", content));
  }

  /** Makes a successful result of one text. */
  public static ToolResult text(String text) {
    return of(Content.text(text));
  }

  /** Makes a failed result. The model reads the message, so say what to do differently. */
  public static ToolResult error(String message) {
    return new ToolResult(text(message).json.with("isError", true));
  }

  /**
   * Makes a result from a {@linkplain Json JSON value}, given both as structured content and as
   * text, since many hosts read only the latter.
   */
  public static ToolResult structured(@Nullable Object value) {
    Object json = Json.valueOf(value);
    return text(Json.write(json)).withStructuredContent(json);
  }

  /** Returns the content blocks. */
  public List<Content> content() {
    return json.objects("content", Content::from);
  }

  /** Returns the text blocks joined by line breaks, or an empty string. */
  public String text() {
    List<String> texts = new ArrayList<>();
    for (Content block : content()) {
      if (block instanceof Content.Text text) {
        texts.add(text.text());
      }
    }
    return texts.size() == 1 ? texts.get(0) : String.join("\n", texts);
  }

  /** Returns the structured content as a {@linkplain Json JSON value}, or null. */
  public @Nullable Object structuredContent() {
    return json.get("structuredContent");
  }

  /** Returns whether the tool failed. */
  public boolean isError() {
    return json.isTrue("isError");
  }

  /** Returns a copy with a {@linkplain Json JSON value} as its structured content. */
  public ToolResult withStructuredContent(@Nullable Object value) {
    return new ToolResult(json.with("structuredContent", value));
  }
}
