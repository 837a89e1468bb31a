package dev.chela.mcp.protocol;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CheckReturnValue;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A prompt as {@code prompts/list} shows it.
 *
 * @param json the wire form
 */
@CheckReturnValue
public record PromptDefinition(JsonObject json) implements Definition {
  /** Defines a prompt that takes no arguments. An empty description is left out. */
  public static PromptDefinition of(String name, String description) {
    return new PromptDefinition(
        JsonObject.of("name", requireNonNull(name))
            .withOptional("description", description.isEmpty() ? null : description));
  }

  /** Returns the arguments, in order. */
  public List<Argument> arguments() {
    return json.objects("arguments", Argument::new);
  }

  /** Returns a copy with one more argument. An empty description is left out. */
  public PromptDefinition withArgument(String name, String description, boolean required) {
    List<@Nullable Object> arguments = new ArrayList<>(json.list("arguments"));
    arguments.add(of(name, description).json.with("required", required));
    return new PromptDefinition(json.with("arguments", arguments));
  }

  /** Returns a copy with a name to show people. */
  public PromptDefinition withTitle(String title) {
    return new PromptDefinition(json.with("title", title));
  }

  /**
   * One argument of a prompt. Its value is always a string.
   *
   * @param json the wire form
   */
  public record Argument(JsonObject json) implements Definition {
    /** Returns whether the argument must be given. */
    public boolean isRequired() {
      return json.isTrue("required");
    }
  }
}
