package dev.chela.mcp.protocol.internal.requests;

import dev.chela.mcp.protocol.JsonObject;
import java.util.stream.Collectors;

/** How often either end goes on with questions that bring no usable answer. */
public final class RoundLimit {
  /** The most rounds of questions for one request. */
  public static final int MAX = 10;

  private RoundLimit() {}

  /**
   * Words the end of a failure, with the last questions, which say what was wrong with the answers.
   */
  public static String reached(JsonObject requests) {
    return MAX
        + " rounds of questions."
        + requests.keySet().stream()
            .map(key -> requests.object(key).object("params").string("message", ""))
            .filter(message -> !message.isEmpty())
            .map(message -> " Last asked: " + message)
            .collect(Collectors.joining());
  }
}
