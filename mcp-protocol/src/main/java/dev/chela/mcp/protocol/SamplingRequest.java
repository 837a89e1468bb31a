package dev.chela.mcp.protocol;

import static java.util.Objects.requireNonNullElse;

import com.google.errorprone.annotations.CheckReturnValue;
import java.util.List;

/**
 * A server's request for a completion from the host's model.
 *
 * @param json the wire form, which can also carry model preferences, a temperature and tools
 */
@CheckReturnValue
public record SamplingRequest(JsonObject json) implements JsonView {
  /** Makes a request of one user message. */
  public static SamplingRequest of(String prompt, int maxTokens) {
    return of(List.of(PromptMessage.user(prompt)), maxTokens);
  }

  /** Makes a request that continues a conversation. */
  public static SamplingRequest of(List<PromptMessage> messages, int maxTokens) {
    return new SamplingRequest(JsonObject.of("messages", messages, "maxTokens", maxTokens));
  }

  /** Returns the conversation so far. */
  public List<PromptMessage> messages() {
    return json.objects("messages", PromptMessage::new);
  }

  /** Returns the most tokens to generate. */
  public int maxTokens() {
    return requireNonNullElse(json.number("maxTokens"), 0).intValue();
  }

  /** Returns the system prompt, or an empty string. */
  public String systemPrompt() {
    return json.string("systemPrompt", "");
  }

  /** Returns the tools that the model may ask to use. */
  public List<ToolDefinition> tools() {
    return json.objects("tools", ToolDefinition::new);
  }

  /** Returns a copy with a system prompt. */
  public SamplingRequest withSystemPrompt(String systemPrompt) {
    return new SamplingRequest(json.with("systemPrompt", systemPrompt));
  }

  /**
   * Returns a copy that offers tools, which needs the client's {@code sampling.tools} capability.
   */
  public SamplingRequest withTools(List<ToolDefinition> tools) {
    return new SamplingRequest(json.with("tools", tools));
  }
}
