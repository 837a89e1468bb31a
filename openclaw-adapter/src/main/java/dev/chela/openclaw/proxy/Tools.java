package dev.chela.openclaw.proxy;

import dev.chela.mcp.client.CallOptions;
import dev.chela.mcp.client.McpClient;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.McpException;
import dev.chela.mcp.protocol.Revision;
import dev.chela.mcp.protocol.internal.Dialect;
import dev.chela.mcp.protocol.internal.Threads;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Remembers the tools that a client was shown, since some have to be called in their own way. */
final class Tools {
  private final McpClient target;
  private final Map<String, JsonObject> listed = new ConcurrentHashMap<>();

  Tools(McpClient target) {
    this.target = target;
  }

  JsonObject list(JsonObject params, CallOptions options) {
    JsonObject page = target.with(options).request("tools/list", params);
    return page.with(
        "tools",
        page.list("tools").stream()
            .map(tool -> tool instanceof JsonObject json ? remember(json) : tool)
            .toList());
  }

  JsonObject call(JsonObject params, CallOptions options, Revision clientRevision) {
    JsonObject tool = listed.getOrDefault(params.string("name", ""), JsonObject.EMPTY);
    JsonObject result =
        needsTask(tool) && target.server().offers("tasks")
            ? callAsTask(params, options)
            : target.with(options).request("tools/call", params);
    // The client was shown a wrapped schema, so even a value that is an object must be wrapped.
    return tool.get("outputSchema") instanceof JsonObject schema
            && Dialect.wraps(schema, clientRevision)
        ? Dialect.wrapResult(result)
        : result;
  }

  private JsonObject remember(JsonObject tool) {
    listed.put(tool.string("name", ""), tool);
    return needsTask(tool) ? Translation.without(tool, "execution", "taskSupport") : tool;
  }

  private static boolean needsTask(JsonObject tool) {
    return "required".equals(tool.object("execution").get("taskSupport"));
  }

  /** In 2025-11-25 it is the client that asks for a task. The SDK waits for the later kind. */
  private JsonObject callAsTask(JsonObject params, CallOptions options) {
    McpClient client = target.with(options);
    JsonObject started = client.request("tools/call", params.with("task", JsonObject.EMPTY));
    String id = started.object("task").string("taskId");
    if (id == null) {
      return started;
    }
    JsonObject task = JsonObject.of("taskId", id);
    try {
      return Translation.without(
          client.request("tasks/result", task), "_meta", "io.modelcontextprotocol/related-task");
    } catch (RuntimeException e) {
      Threads.execute(() -> cancel(task));
      throw e;
    }
  }

  private void cancel(JsonObject task) {
    try {
      target.with(new CallOptions().timeout(Duration.ofSeconds(2))).request("tasks/cancel", task);
    } catch (McpException e) {
      // The task has ended already, or the target has.
    }
  }
}
