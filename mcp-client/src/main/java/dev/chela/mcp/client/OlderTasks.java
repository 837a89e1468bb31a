package dev.chela.mcp.client;

import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.internal.messages.Meta;
import java.time.Duration;
import java.util.Collection;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Calls the tools of 2025-11-25 that run only as tasks, which the client must ask for. */
final class OlderTasks {
  private OlderTasks() {}

  /** Returns the names of the tools that need a task. */
  static Set<String> namesIn(Collection<JsonObject> tools) {
    return tools.stream()
        .filter(tool -> "required".equals(tool.object("execution").get("taskSupport")))
        .map(tool -> tool.string("name", ""))
        .collect(Collectors.toSet());
  }

  static boolean areNeeded(Connector connector, JsonObject params, CallOptions options) {
    ServerConnection connection = connector.connection(options);
    if (!connection.rules.clientStartsTasks()
        || !connection.server().offers("tasks")
        || params.containsKey("task")) {
      return false;
    }
    Set<String> known = connection.lists.taskOnlyTools();
    return (known != null ? known : namesIn(Listing.TOOLS.fetch(connector, options)))
        .contains(params.string("name", ""));
  }

  /** Starts the task, and waits for its result. */
  static JsonObject call(Connector connector, JsonObject params, CallOptions given) {
    if (!given.wantsProgress()) {
      return run(connector, params, given, null);
    }
    try (OlderTaskProgress progress = new OlderTaskProgress(connector.connection(given))) {
      JsonObject result =
          run(connector, params, given.meta(Meta.PROGRESS_TOKEN, progress.token), progress);
      progress.flush(given.progress);
      return result;
    }
  }

  private static JsonObject run(
      Connector connector,
      JsonObject params,
      CallOptions options,
      @Nullable OlderTaskProgress progress) {
    JsonObject started =
        connector.request("tools/call", params.with("task", JsonObject.EMPTY), options);
    String id = UnclaimedTasks.idIn(started);
    if (id == null) {
      return started;
    }
    ServerConnection connection = connector.latest();
    JsonObject task = JsonObject.of("taskId", id);
    UnclaimedTasks.Entry unclaimed = connection.tasks.add(id, options);
    try {
      if (progress != null) {
        CallOptions polling = connection.withCallersHeaders(options).forRequestAboutTask();
        progress.follow(started.object("task"), task, polling);
      }
      JsonObject result =
          connector.request(
              "tasks/result", task, options.over(new CallOptions().timeout(Duration.ofDays(365))));
      unclaimed.release();
      JsonObject meta = result.object("_meta").without("io.modelcontextprotocol/related-task");
      return result.withOptional("_meta", meta.isEmpty() ? null : meta);
    } finally {
      unclaimed.giveUp();
    }
  }
}
