package dev.chela.cli.proxy;

import dev.chela.mcp.protocol.Cancellation;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.RpcException;
import dev.chela.mcp.protocol.internal.requests.ResumableCall;
import dev.chela.mcp.protocol.internal.revisions.Dialect;
import dev.chela.mcp.server.RelayedRequest;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One call at the target for a stateless client, which repeats its request with each answer. */
final class StatelessCall {
  /** Starts a {@code requestState} of ours. Any other is the target's. */
  static final String STATE_PREFIX = "chela-proxy:";

  private static final String KEY = "question";

  final String state = STATE_PREFIX + UUID.randomUUID();
  final ResumableCall call = new ResumableCall();
  final Cancellation cancellation = call.cancellation;
  private volatile RelayedRequest latest;

  StatelessCall(RelayedRequest first) {
    latest = first;
  }

  /** Returns the client's latest request. */
  RelayedRequest request() {
    return latest;
  }

  /** Starts the call, and returns its result or its first question. */
  JsonObject start(Supplier<JsonObject> work) {
    return result(call.start(work, latest.context().cancellation()));
  }

  /** Takes the client's answer, and returns the call's result or its next question. */
  JsonObject resume(RelayedRequest repeated) {
    Object answer = repeated.context().params().object("inputResponses").get(KEY);
    ResumableCall.Step step =
        subject(repeated).equals(subject(latest))
            ? call.resume(answer, repeated.context().cancellation(), () -> latest = repeated)
            : null;
    if (step == null) {
      throw unknownState();
    }
    return result(step);
  }

  /** Waits for the client to answer a question of the target's. */
  JsonObject ask(String method, JsonObject params) {
    latest.requireAskable(method, params);
    return call.ask(
        JsonObject.of(
            "method", method, "params", Dialect.request(method, params, latest.revision())));
  }

  static RpcException unknownState() {
    return RpcException.invalidParams(
        "The requestState has expired, has been used, or is for another request. The call was not sent again");
  }

  private JsonObject result(ResumableCall.Step step) {
    return step.isQuestion()
        ? JsonObject.of(
            "resultType",
            "input_required",
            "inputRequests",
            JsonObject.of(KEY, step.json()),
            "requestState",
            state)
        : step.json();
  }

  private static List<@Nullable Object> subject(RelayedRequest request) {
    JsonObject params = request.context().params();
    return Arrays.asList(
        request.method(), params.get("name"), params.get("uri"), params.object("arguments"));
  }
}
