package dev.chela.mcp.server.internal.questions;

import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.McpException;
import dev.chela.mcp.protocol.RpcException;
import dev.chela.mcp.protocol.internal.requests.RoundLimit;
import dev.chela.mcp.protocol.internal.revisions.Dialect;
import dev.chela.mcp.server.Answer;
import dev.chela.mcp.server.InputRequired;
import dev.chela.mcp.server.Question;
import dev.chela.mcp.server.ToolException;
import dev.chela.mcp.server.internal.calls.Call;
import dev.chela.mcp.server.internal.calls.Params;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.TreeSet;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Takes one request through its rounds of questions. A stateless client is sent them as a result
 * and repeats the request; a client with a session is asked while the request waits. Either way the
 * handler is entered again with the responses.
 */
public final class Rounds {

  private final Call call;
  private final String server;
  private final Supplier<StateCipher> cipher;
  private int liveRounds;
  public JsonObject responses = JsonObject.EMPTY;
  public JsonObject state = JsonObject.EMPTY;

  /**
   * Reads what a repeated request brings.
   *
   * @throws RpcException if its state is not one that this server gave this caller for it
   */
  public Rounds(Call call, String server, Supplier<StateCipher> cipher) {
    this.call = call;
    this.server = server;
    this.cipher = cipher;
    if (!call.hasSession()) {
      responses = Params.optionalObject(call.params(), "inputResponses");
      if (call.params().get("requestState") != null) {
        state = cipher.get().decrypt(Params.string(call.params(), "requestState"), binding());
      }
    }
  }

  /** Returns the result that carries the questions to a stateless client. */
  public JsonObject toResult(InputRequired input) {
    requireCapabilities(call, input.requests());
    boolean needsState = !input.state().isEmpty() || input.requests().isEmpty();
    return JsonObject.builder()
        .put("resultType", "input_required")
        .putOptional("inputRequests", input.requests().isEmpty() ? null : input.requests())
        .putOptional(
            "requestState", needsState ? cipher.get().encrypt(input.state(), binding()) : null)
        .build();
  }

  /** Puts the questions to a client with a session, one at a time, and waits for its responses. */
  public void askLive(InputRequired input) {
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
  public <T> Answer<T> askInline(Question<T> question) {
    JsonObject requests = InputRequired.of("question", question).requests();
    requireCapabilities(call, requests);
    for (int round = 0; round < RoundLimit.MAX; round++) {
      JsonObject response =
          requests.isEmpty() ? JsonObject.EMPTY : ask(requests.object("question"));
      Answer<T> answer = question.read(response);
      if (answer != null) {
        return answer;
      }
      requests = InputRequired.of("question", question.again(response)).requests();
    }
    throw noUsableAnswer(requests);
  }

  private static ToolException noUsableAnswer(JsonObject requests) {
    return new ToolException("The client gave no usable answer in " + RoundLimit.reached(requests));
  }

  private JsonObject ask(JsonObject request) {
    String method = request.string("method", "");
    try {
      return call.request(method, request.object("params"));
    } catch (McpException e) {
      throw new ToolException("The client did not answer " + method + ": " + e.getMessage(), e);
    }
  }

  public static void requireCapabilities(Call call, JsonObject requests) {
    JsonObject declared = call.clientCapabilities();
    JsonObject missing = JsonObject.EMPTY;
    List<String> names = new ArrayList<>();
    for (String key : requests.keySet()) {
      JsonObject request = requests.object(key);
      String method = request.string("method", "");
      String capability = method.replaceFirst("/.*", "");
      String part = part(request);
      String lacking = Dialect.cannotAsk(method, request.object("params"), call.revision());
      if (lacking != null) {
        throw new ToolException(
            "This needs %s, which the client's protocol version, %s, lacks."
                .formatted(lacking, call.revision()));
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
      JsonObject data = JsonObject.of("requiredCapabilities", missing);
      throw call.hasSession()
          ? new ToolException(message)
          : new RpcException(RpcException.MISSING_CAPABILITY, message, data);
    }
  }

  private static @Nullable String part(JsonObject request) {
    JsonObject params = request.object("params");
    return switch (request.string("method", "")) {
      case "elicitation/create" -> params.string("mode", "form");
      case "sampling/createMessage" ->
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

  /** Returns what the state is tied to: it is refused for any other server, caller or arguments. */
  private Object binding() {
    JsonObject params = call.params();
    return Arrays.asList(
        server,
        call.caller().name(),
        call.method(),
        params.get("name"),
        params.get("uri"),
        params.object("arguments"));
  }
}
