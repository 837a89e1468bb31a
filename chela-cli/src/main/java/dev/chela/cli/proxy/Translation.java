package dev.chela.cli.proxy;

import dev.chela.mcp.client.ServerDescription;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.RpcException;
import dev.chela.mcp.protocol.internal.messages.Meta;
import dev.chela.mcp.protocol.internal.requests.PeerError;
import dev.chela.mcp.protocol.internal.revisions.RelayedError;
import dev.chela.mcp.server.InputRequired;
import dev.chela.mcp.server.RelayedRequest;
import dev.chela.mcp.server.RequestContext;
import java.util.function.Predicate;

/**
 * Removes from a message what concerns only the connection that it came over, and answers the
 * proxy's questions about revisions. The SDK adds what the next connection needs.
 */
final class Translation {
  private Translation() {}

  static boolean hasSession(RelayedRequest request) {
    return !request.revision().isStateless();
  }

  /** Between two sessions an error passes unchanged. Otherwise the SDK translates its code. */
  static RpcException error(PeerError error, ServerDescription server, RelayedRequest request) {
    return hasSession(request) && !server.revision().isStateless()
        ? new RelayedError(error.json())
        : error;
  }

  /** Returns the client's capabilities, as the target is told them. */
  static JsonObject capabilities(RelayedRequest request) {
    return withoutTasks(request.context().clientCapabilities());
  }

  /** Returns the result of {@code initialize} or {@code server/discover}. */
  static JsonObject introduction(
      ServerDescription server, RelayedRequest request, Predicate<String> permitted) {
    JsonObject offered = withoutTasks(server.capabilities());
    if (!permitted.test("resources/read")) {
      offered =
          permitted.test("resources/list")
                  && offered.get("resources") instanceof JsonObject resources
              ? offered.with("resources", resources.without("subscribe"))
              : offered.without("resources");
    }
    if (!permitted.test("prompts/get") && !permitted.test("prompts/list")) {
      offered = offered.without("prompts");
    }
    if (!permitted.test("prompts/get") && !permitted.test("resources/read")) {
      offered = offered.without("completions");
    }
    return JsonObject.of("capabilities", offered)
        .withOptional("serverInfo", hasSession(request) ? server.info() : null)
        .withOptional(
            "instructions", server.instructions().isEmpty() ? null : server.instructions());
  }

  static JsonObject params(RelayedRequest request) {
    RequestContext context = request.context();
    JsonObject params =
        without(
            context.params().without("task"),
            "_meta",
            Meta.REVISION,
            Meta.CLIENT_INFO,
            Meta.CLIENT_CAPABILITIES,
            Meta.LOG_LEVEL,
            Meta.PROGRESS_TOKEN);
    if (!hasSession(request)) {
      return params;
    }
    // After an InputRequired, the server has asked the session for us.
    JsonObject responses = context.inputResponses();
    return params
        .withAll(context.requestState())
        .withOptional("inputResponses", responses.isEmpty() ? null : responses);
  }

  static Object result(JsonObject result, ServerDescription server, RelayedRequest request) {
    if (!hasSession(request)) {
      return result.object("_meta").containsKey(Meta.SERVER_INFO)
          ? result
          : Meta.add(result, JsonObject.of(Meta.SERVER_INFO, server.info()));
    } else if ("input_required".equals(result.get("resultType"))) {
      return new InputRequired(
          result.object("inputRequests"),
          JsonObject.EMPTY.withOptional("requestState", result.get("requestState")));
    }
    return without(result, "_meta", Meta.SERVER_INFO);
  }

  /** Removes names from a member that is an object, and the member if that empties it. */
  static JsonObject without(JsonObject holder, String member, String... names) {
    JsonObject rest = holder.object(member);
    for (String name : names) {
      rest = rest.without(name);
    }
    if (rest.size() == holder.object(member).size()) {
      return holder;
    }
    return rest.isEmpty() ? holder.without(member) : holder.with(member, rest);
  }

  /** The proxy waits for tasks itself. */
  private static JsonObject withoutTasks(JsonObject capabilities) {
    return without(capabilities.without("tasks"), "extensions", Meta.TASKS);
  }
}
