package dev.chela.mcp.server;

import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.McpException;
import dev.chela.mcp.protocol.RpcException;
import dev.chela.mcp.protocol.internal.requests.RoundLimit;
import dev.chela.mcp.protocol.internal.revisions.Dialect;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.TreeSet;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Takes one request through its rounds of questions. A stateless client is sent them as a result
 * and repeats the request; a client with a session is asked while the request waits. Either way the
 * handler is entered again with the responses.
 */
final class Rounds {

  private final Call call;
  private final Engine engine;
  private int liveRounds;
  JsonObject responses = JsonObject.EMPTY;
  JsonObject state = JsonObject.EMPTY;

  /**
   * Reads what a repeated request brings.
   *
   * @throws RpcException if its state is not one that this server gave this caller for it
   */
  Rounds(Call call) {
    this.call = call;
    engine = call.connection.engine;
    if (call.revision().isStateless()) {
      responses = Params.optionalObject(call.params(), "inputResponses");
      if (call.params().get("requestState") != null) {
        state = engine.seal().open(Params.string(call.params(), "requestState"), binding());
      }
    }
  }

  /** Returns the result that carries the questions to a stateless client. */
  JsonObject toResult(InputRequired input) {
    requireCapabilities(call, input.requests());
    boolean needsState = !input.state().isEmpty() || input.requests().isEmpty();
    return JsonObject.builder()
        .put("resultType", "input_required")
        .putOptional("inputRequests", input.requests().isEmpty() ? null : input.requests())
        .putOptional(
            "requestState", needsState ? engine.seal().close(input.state(), binding()) : null)
        .build();
  }

  /** Puts the questions to a client with a session, one at a time, and waits for its responses. */
  void askLive(InputRequired input) {
    if (++liveRounds > RoundLimit.MAX) {
      throw noUsableAnswer(input.requests());
    }
    requireCapabilities(call, input.requests());
    JsonObject.Builder answers = JsonObject.builder();
    for (String key : input.requests().keySet()) {
      answers.put(key, ask(input.requests().object(key)));
    }
    responses = answers.build();
    state = input.state();
  }

  /** Asks from inside a handler's body, which is safe only where the request really waits. */
  <T> Answer<T> askInline(Question<T> question) {
    if (call.revision().isStateless()) {
      Tasks.requireDeclared(call);
      if (!call.isTask()) {
        throw new IllegalStateException(
            "Only a task can ask from its body. Use TaskSupport.OPTIONAL or REQUIRED");
      }
    }
    JsonObject request = question.request();
    requireCapabilities(call, JsonObject.EMPTY.withOptional("question", request));
    for (int round = 0; round < RoundLimit.MAX; round++) {
      JsonObject response = request == null ? JsonObject.EMPTY : ask(request);
      Answer<T> answer = question.read(response);
      if (answer != null) {
        return answer;
      }
      request = question.again(response).request();
    }
    throw noUsableAnswer(JsonObject.EMPTY.withOptional("question", request));
  }

  private static ToolException noUsableAnswer(JsonObject requests) {
    return new ToolException("The client gave no usable answer in " + RoundLimit.reached(requests));
  }

  private JsonObject ask(JsonObject request) {
    String method = request.string("method", "");
    JsonObject params = Dialect.request(method, request.object("params"), call.revision());
    Duration patience = engine.settings.answerTimeout;
    try {
      // Random, because the answer may arrive at another node, and be offered to all of them.
      return call.connection
          .questions()
          .send(UUID.randomUUID().toString(), method, params, call::send)
          .await(patience, patience, null, call.cancellation());
    } catch (McpException e) {
      throw new ToolException("The client did not answer " + method + ": " + e.getMessage(), e);
    }
  }

  static void requireCapabilities(Call call, JsonObject requests) {
    JsonObject declared = call.clientCapabilities();
    JsonObject missing = JsonObject.EMPTY;
    List<String> names = new ArrayList<>();
    for (String key : requests.keySet()) {
      JsonObject request = requests.object(key);
      String capability = request.string("method", "").replaceFirst("/.*", "");
      String part = part(request);
      String lacking =
          Dialect.cannotAsk(
              request.string("method", ""), request.object("params"), call.revision());
      if (lacking != null) {
        throw new ToolException(
            "This needs "
                + lacking
                + ", which the client's protocol version, "
                + call.revision()
                + ", lacks.");
      } else if (!has(declared, capability, part)) {
        JsonObject parts = part == null ? JsonObject.EMPTY : JsonObject.of(part, JsonObject.EMPTY);
        missing = missing.with(capability, missing.object(capability).withAll(parts));
        names.add(part == null ? capability : capability + "." + part);
      }
    }
    if (!missing.isEmpty()) {
      String message =
          "This needs a client capability that was not declared: "
              + String.join(", ", new TreeSet<>(names))
              + ".";
      throw call.revision().isStateless()
          ? new RpcException(
              RpcException.MISSING_CAPABILITY,
              message,
              JsonObject.of("requiredCapabilities", missing))
          : new ToolException(message);
    }
  }

  private static @Nullable String part(JsonObject request) {
    JsonObject params = request.object("params");
    return switch (request.string("method", "")) {
      case Question.ELICIT -> params.string("mode", "form");
      case Question.SAMPLE ->
          params.containsKey("tools") || params.containsKey("toolChoice") ? "tools" : null;
      default -> null;
    };
  }

  private static boolean has(JsonObject declared, String capability, @Nullable String part) {
    // A client that names no mode of elicitation has forms.
    return declared.get(capability) instanceof JsonObject parts
        && (part == null
            || parts.containsKey(part)
            || (part.equals("form") && !parts.containsKey("url")));
  }

  /** What state is good for: this server, this caller, and this request with these arguments. */
  private Object binding() {
    JsonObject params = call.params();
    return Arrays.asList(
        engine.settings.name,
        call.caller().name(),
        call.method(),
        params.get("name"),
        params.get("uri"),
        params.object("arguments"));
  }
}
