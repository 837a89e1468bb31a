package dev.chela.mcp.router;

import dev.chela.mcp.client.CallOptions;
import dev.chela.mcp.client.McpClient;
import dev.chela.mcp.client.catalogue.Catalogue;
import dev.chela.mcp.client.catalogue.CatalogueTool;
import dev.chela.mcp.protocol.Cancellation;
import dev.chela.mcp.protocol.Elicitation;
import dev.chela.mcp.protocol.ElicitationResult;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.ProgressUpdate;
import dev.chela.mcp.protocol.RpcException;
import dev.chela.mcp.protocol.ToolResult;
import dev.chela.mcp.protocol.internal.messages.Meta;
import dev.chela.mcp.protocol.internal.requests.ResumableCall;
import dev.chela.mcp.server.InputRequired;
import dev.chela.mcp.server.RequestContext;
import dev.chela.mcp.server.ToolException;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;

/** Passes a call to its server, and its progress, cancellation and questions between the two. */
final class RoutedCalls {
  private static final String KEY = "question";

  private final Map<String, Running> running = new ConcurrentHashMap<>();

  private static final class Running {
    final String id = UUID.randomUUID().toString();
    final ResumableCall call = new ResumableCall();
    final String server;

    /** A client repeats its request with each answer. */
    volatile RequestContext latest;

    Running(String server, RequestContext first) {
      this.server = server;
      latest = first;
    }

    boolean takesQuestions() {
      return latest.clientCapabilities().containsKey("elicitation");
    }
  }

  /** Has a server's questions come here. */
  void prepare(String server, McpClient.Builder client) {
    client
        .onElicitation(question -> ask(server, question))
        .onUrlElicitation(question -> ask(server, question));
  }

  /** Returns the call's result, or its first question. */
  Object start(
      Catalogue catalogue, CatalogueTool tool, JsonObject arguments, RequestContext context) {
    Running run = new Running(tool.server(), context);
    Consumer<ProgressUpdate> relay =
        update ->
            run.latest.progress().report(update.done(), update.total().orElse(0), update.message());
    boolean wantsProgress = context.meta().containsKey(Meta.PROGRESS_TOKEN);
    CallOptions options = wantsProgress ? new CallOptions().onProgress(relay) : new CallOptions();
    Function<Cancellation, JsonObject> call =
        signal -> catalogue.call(tool.name(), arguments, options.cancelOn(signal)).json();
    running.put(run.id, run);
    var unused = run.call.cancellation.onCancel(() -> running.remove(run.id));
    if (run.takesQuestions()) {
      return outcome(
          run, run.call.start(() -> call.apply(run.call.cancellation), context.cancellation()));
    }
    try {
      return withoutServerInfo(call.apply(context.cancellation()));
    } finally {
      running.remove(run.id);
    }
  }

  /** Gives a waiting call its answer. The server has checked that the state is this request's. */
  Object resume(RequestContext context) {
    Running run = running.get(context.requestState().string("call", ""));
    ResumableCall.Step step =
        run == null
            ? null
            : run.call.resume(
                context.inputResponses().get(KEY),
                context.cancellation(),
                () -> run.latest = context);
    if (run == null || step == null) {
      throw new ToolException(
          "The question has expired or been answered already. The call was not sent again.");
    }
    return outcome(run, step);
  }

  private static Object outcome(Running run, ResumableCall.Step step) {
    return step.isQuestion()
        ? new InputRequired(JsonObject.of(KEY, step.json()), JsonObject.of("call", run.id))
        : withoutServerInfo(step.json());
  }

  private static ToolResult withoutServerInfo(JsonObject result) {
    if (!result.object("_meta").containsKey(Meta.SERVER_INFO)) {
      return new ToolResult(result.without("resultType"));
    }
    JsonObject meta = result.object("_meta").without(Meta.SERVER_INFO);
    return new ToolResult(
        result.without("resultType").withOptional("_meta", meta.isEmpty() ? null : meta));
  }

  private ElicitationResult ask(String server, Elicitation question) {
    List<Running> calls =
        running.values().stream().filter(run -> run.server.equals(server)).toList();
    List<Running> askers = ResumableCall.askers(calls, run -> run.call);
    if (askers.isEmpty() || !askers.get(0).takesQuestions()) {
      throw new RpcException(
          RpcException.METHOD_NOT_FOUND,
          "The router's client takes no questions, or has no call under way");
    } else if (askers.size() > 1 && !askers.get(0).latest.headers().isEmpty()) {
      throw ResumableCall.unclearAsker(askers.size());
    }
    JsonObject request = JsonObject.of("method", "elicitation/create", "params", question.json());
    return new ElicitationResult(askers.get(0).call.ask(request));
  }
}
