package dev.chela.mcp.protocol;

import static java.util.Objects.requireNonNull;

/**
 * What the host's model answered.
 *
 * @param json the wire form
 */
public record SamplingResult(JsonObject json) implements JsonView {
  /** Makes a result in which the model finished its turn with a text. */
  public static SamplingResult of(String model, String text) {
    return new SamplingResult(
        PromptMessage.assistant(text)
            .json()
            .with("model", requireNonNull(model))
            .with("stopReason", "endTurn"));
  }

  /** Returns the model's turn, ready to be added to the conversation. */
  public PromptMessage message() {
    return new PromptMessage(json.without("model").without("stopReason"));
  }

  /** Returns the text of the model's turn. */
  public String text() {
    return message().text();
  }

  /** Returns the name of the model. */
  public String model() {
    return json.string("model", "");
  }

  /**
   * Returns why the model stopped, such as {@code endTurn} or {@code toolUse}; or an empty string.
   */
  public String stopReason() {
    return json.string("stopReason", "");
  }
}
