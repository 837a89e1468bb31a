package dev.chela.mcp.protocol;

import com.google.errorprone.annotations.CheckReturnValue;
import java.util.List;

/**
 * A prompt with its arguments filled in.
 *
 * @param json the wire form
 */
@CheckReturnValue
public record PromptResult(JsonObject json) implements JsonView {
  /** Makes a result from its messages. */
  public static PromptResult of(List<PromptMessage> messages) {
    return new PromptResult(JsonObject.of("messages", messages));
  }

  /** Returns the messages, in order. */
  public List<PromptMessage> messages() {
    return json.objects("messages", PromptMessage::new);
  }

  /** Returns the description, or an empty string. */
  public String description() {
    return json.string("description", "");
  }

  /** Returns a copy with a description. */
  public PromptResult withDescription(String description) {
    return new PromptResult(json.with("description", description));
  }
}
