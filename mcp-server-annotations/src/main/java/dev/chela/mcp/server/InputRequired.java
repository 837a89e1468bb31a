package dev.chela.mcp.server;

import com.google.errorprone.annotations.CheckReturnValue;
import dev.chela.mcp.protocol.JsonObject;

/**
 * What a {@link Handler} returns to put questions to the client. It is then called again from the
 * start, with {@link RequestContext#inputResponses} and {@link RequestContext#requestState}, so it
 * must not act before it has all its answers. {@link Ask} and {@link Resolve} see to that for
 * annotated methods.
 *
 * @param requests each question's wire form, a method and its params, by key
 * @param state what to remember for the next call. A stateless client carries it, encrypted
 */
@CheckReturnValue
public record InputRequired(JsonObject requests, JsonObject state) {
  /** Asks one question. */
  public static InputRequired of(String key, Question<?> question) {
    return new InputRequired(JsonObject.EMPTY, JsonObject.EMPTY).and(key, question);
  }

  /** Returns a copy that asks one more question in the same round. */
  public InputRequired and(String key, Question<?> question) {
    return new InputRequired(requests.withOptional(key, question.request()), state);
  }

  /**
   * Returns a copy with state. Only the latest round's responses come back, so keep others here.
   */
  public InputRequired withState(JsonObject state) {
    return new InputRequired(requests, state);
  }
}
