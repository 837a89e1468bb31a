package dev.chela.mcp.server.internal.declaring;

import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.server.Answer;
import dev.chela.mcp.server.Ask;
import dev.chela.mcp.server.Confirmation;
import dev.chela.mcp.server.InputRequired;
import dev.chela.mcp.server.Question;
import dev.chela.mcp.server.RequestContext;
import dev.chela.mcp.server.Resolve;
import dev.chela.mcp.server.ToolException;
import dev.chela.mcp.server.internal.questions.StateCipher;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Gets the answers that a method's {@link Ask} and {@link Resolve} parameters need. Questions that
 * do not depend on each other share a round. Answers travel in the request state, each with a
 * fingerprint of its question, so that none is applied to a question that the user did not see.
 */
final class QuestionPlan {
  /** Each comes after those that it depends on. */
  private final List<AskedParameter> parameters = new ArrayList<>();

  QuestionPlan(List<AskedParameter> asked) {
    Set<String> keys = new HashSet<>();
    Map<Integer, AskedParameter> waiting = new LinkedHashMap<>();
    for (AskedParameter parameter : asked) {
      waiting.put(parameter.position, parameter);
      if (!keys.add(parameter.key)) {
        throw parameter.mistake("another question has the key \"" + parameter.key + "\".");
      }
    }
    while (!waiting.isEmpty()) {
      AskedParameter first = waiting.values().iterator().next();
      String circular = "its question depends on its own answer, or on one that does.";
      AskedParameter ready =
          waiting.values().stream()
              .filter(parameter -> Collections.disjoint(parameter.needs, waiting.keySet()))
              .findFirst()
              .orElseThrow(() -> first.mistake(circular));
      parameters.add(ready);
      waiting.remove(ready.position);
    }
  }

  /**
   * Puts the answers that there are among {@code values}, and returns what is still to be asked.
   */
  @Nullable InputRequired fillAnswers(@Nullable Object[] values, RequestContext context)
      throws ReflectiveOperationException {
    InputRequired next = new InputRequired(JsonObject.EMPTY, JsonObject.EMPTY);
    JsonObject.Builder state = JsonObject.builder();
    Set<Integer> unanswered = new HashSet<>();
    for (AskedParameter parameter : parameters) {
      if (!Collections.disjoint(parameter.needs, unanswered)) {
        unanswered.add(parameter.position);
        continue;
      }
      Question<?> question = parameter.source.question(values, context);
      Object request = InputRequired.of(parameter.key, question).requests().get(parameter.key);
      JsonObject note = JsonObject.of("asked", StateCipher.digest(request));
      JsonObject response = response(parameter.key, note, context);
      Answer<?> answer = question.read(response);
      if (answer == null) {
        unanswered.add(parameter.position);
        next = next.and(parameter.key, question.again(response));
      } else if ((values[parameter.position] = parameter.value(answer)) == null) {
        String outcome = answer.outcome() == Confirmation.DECLINED ? "declined" : "dismissed";
        throw new ToolException(
            "The user %s the question \"%s\", so nothing was done."
                .formatted(outcome, parameter.key));
      }
      state.put(parameter.key, answer == null ? note : note.with("response", response));
    }
    return unanswered.isEmpty() ? null : next.withState(state.build());
  }

  /** A client that knows the question may answer on its first request, with no state. */
  private static JsonObject response(String key, JsonObject note, RequestContext context) {
    JsonObject earlier = context.requestState().object(key);
    if (!context.requestState().isEmpty()
        && !Objects.equals(earlier.get("asked"), note.get("asked"))) {
      return JsonObject.EMPTY;
    }
    return earlier.containsKey("response")
        ? earlier.object("response")
        : context.inputResponses().object(key);
  }
}
