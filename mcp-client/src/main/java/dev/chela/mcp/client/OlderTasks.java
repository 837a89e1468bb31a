package dev.chela.mcp.client;

import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.McpException;
import dev.chela.mcp.protocol.Revision;
import dev.chela.mcp.protocol.internal.Threads;
import java.time.Duration;
import java.util.Collection;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Calls the tools of 2025-11-25 that run only as tasks. There it is the client that asks for one.
 */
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
    Link link = connector.link(options);
    if (link.server().revision() != Revision.V2025_11_25
        || !link.server().offers("tasks")
        || params.containsKey("task")) {
      return false;
    }
    Set<String> known = link.lists.taskOnlyTools();
    return (known != null ? known : namesIn(Listing.TOOLS.fetch(connector, options)))
        .contains(params.string("name", ""));
  }

  /** Starts the task, and waits for its result. */
  static JsonObject call(Connector connector, JsonObject params, CallOptions options) {
    JsonObject started =
        connector.request("tools/call", params.with("task", JsonObject.EMPTY), options);
    String id = started.object("task").string("taskId");
    if (id == null) {
      return started;
    }
    JsonObject task = JsonObject.of("taskId", id);
    try {
      JsonObject result =
          connector.request(
              "tasks/result", task, options.over(new CallOptions().timeout(Duration.ofDays(365))));
      JsonObject meta = result.object("_meta").without("io.modelcontextprotocol/related-task");
      return result.withOptional("_meta", meta.isEmpty() ? null : meta);
    } catch (RuntimeException e) {
      Link link = connector.liveLink();
      if (link != null) {
        Threads.execute(() -> cancel(link, task, options));
      }
      throw e;
    }
  }

  private static void cancel(Link link, JsonObject task, CallOptions options) {
    try {
      link.request(
          "tasks/cancel", task, options.forRequestAboutTask().timeout(Duration.ofSeconds(2)));
    } catch (McpException e) {
      // The task has ended already, or the server has.
    }
  }
}
