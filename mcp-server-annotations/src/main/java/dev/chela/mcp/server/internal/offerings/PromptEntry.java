package dev.chela.mcp.server.internal.offerings;

import dev.chela.mcp.protocol.Content;
import dev.chela.mcp.protocol.Definition;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.PromptDefinition;
import dev.chela.mcp.protocol.PromptMessage;
import dev.chela.mcp.protocol.PromptResult;
import dev.chela.mcp.protocol.ResourceContents;
import dev.chela.mcp.protocol.RpcException;
import dev.chela.mcp.protocol.internal.encoding.SentOften;
import dev.chela.mcp.schema.DeclarationException;
import dev.chela.mcp.server.Handler;
import dev.chela.mcp.server.internal.calls.Call;
import dev.chela.mcp.server.internal.calls.Params;
import dev.chela.mcp.server.internal.calls.Settings;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.WildcardType;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A prompt: runs its handler, and makes messages of whatever comes out. */
public final class PromptEntry extends Entry {
  private final List<PromptDefinition.Argument> arguments;

  PromptEntry(PromptDefinition prompt, Handler handler, Settings settings) {
    super(
        prompt.name(),
        new PromptDefinition(JsonObject.copyOf(new SentOften(prompt.json()))),
        handler,
        settings);
    arguments = prompt.arguments();
    if (key.isBlank()) {
      throw new DeclarationException("A prompt needs a name.");
    }
  }

  /** Returns whether a method that is declared to return this type can return a prompt. */
  public static boolean canReturn(Type type) {
    return canBe(type, List.of(CompletionStage.class, Collection.class));
  }

  /** The wrappers are those that may still come around the messages, outermost first. */
  private static boolean canBe(Type type, List<Class<?>> wrappers) {
    if (type instanceof WildcardType wildcard) {
      return canBe(wildcard.getUpperBounds()[0], wrappers);
    }
    ParameterizedType generic = type instanceof ParameterizedType written ? written : null;
    if (!((generic == null ? type : generic.getRawType()) instanceof Class<?> raw)) {
      // What a type variable stands for shows when the prompt runs.
      return true;
    }
    for (int i = 0; i < wrappers.size(); i++) {
      if (wrappers.get(i).isAssignableFrom(raw)) {
        return generic == null
            || canBe(generic.getActualTypeArguments()[0], wrappers.subList(i + 1, wrappers.size()));
      }
    }
    return raw == Object.class
        || Stream.of(
                CharSequence.class,
                Content.class,
                ResourceContents.class,
                PromptMessage.class,
                PromptResult.class)
            .anyMatch(allowed -> allowed.isAssignableFrom(raw));
  }

  @Override
  public String label() {
    return "Prompt \"" + key + "\"";
  }

  @Override
  JsonObject arguments(Call call) {
    JsonObject given = Params.optionalObject(call.params(), "arguments");
    List<String> missing =
        arguments.stream()
            .filter(argument -> argument.isRequired() && given.get(argument.name()) == null)
            .map(Definition::name)
            .toList();
    if (!missing.isEmpty()) {
      throw RpcException.invalidParams(
          label() + " needs a value for: " + String.join(", ", missing));
    }
    return given;
  }

  @Override
  public JsonObject result(@Nullable Object value, Call call) {
    if (value instanceof PromptResult result) {
      return result.json();
    }
    Collection<?> turns = value instanceof Collection<?> all ? all : Collections.singleton(value);
    return PromptResult.of(turns.stream().map(PromptEntry::message).toList()).json();
  }

  private static PromptMessage message(@Nullable Object turn) {
    if (turn instanceof PromptMessage message) {
      return message;
    } else if (turn instanceof CharSequence text) {
      return PromptMessage.user(text.toString());
    } else if (turn instanceof Content content) {
      return PromptMessage.user(content);
    } else if (turn instanceof ResourceContents resource) {
      return PromptMessage.user(Content.resource(resource));
    }
    throw new IllegalStateException(
        "A prompt returns strings, Content or PromptMessage, but this one returned "
            + (turn == null ? null : turn.getClass().getName()));
  }
}
