package dev.chela.cli.proxy;

import dev.chela.mcp.client.CallOptions;
import dev.chela.mcp.client.McpClient;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.internal.revisions.Dialect;
import dev.chela.mcp.protocol.internal.web.MirroredHeaders;
import dev.chela.mcp.server.RelayedRequest;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Remembers the tools that a client was shown, since their schemas shape calls and results. */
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

  JsonObject call(JsonObject params, CallOptions options, RelayedRequest request) {
    Map<String, String> headers = request.context().headers();
    if (!Translation.hasSession(request) && !headers.isEmpty()) {
      checkHeaders(params, headers);
    }
    JsonObject tool = listed.getOrDefault(params.string("name", ""), JsonObject.EMPTY);
    JsonObject result = target.with(options).request("tools/call", params);
    // The client was shown a wrapped schema, so even a value that is an object must be wrapped.
    return tool.get("outputSchema") instanceof JsonObject schema
            && Dialect.wraps(schema, request.revision())
        ? Dialect.wrapResult(result)
        : result;
  }

  /** A balancer in front may have trusted the headers, and the target will not see them. */
  private void checkHeaders(JsonObject params, Map<String, String> headers) {
    String name = params.string("name", "");
    if (!listed.containsKey(name)) {
      target.listTools().forEach(tool -> listed.put(tool.name(), tool.json()));
    }
    MirroredHeaders mirrored;
    try {
      mirrored =
          MirroredHeaders.of(listed.getOrDefault(name, JsonObject.EMPTY).object("inputSchema"));
    } catch (IllegalArgumentException invalidMarks) {
      // No client sends headers for such a tool.
      return;
    }
    mirrored.check(headers, params.object("arguments"));
  }

  private JsonObject remember(JsonObject tool) {
    listed.put(tool.string("name", ""), tool);
    // The SDK's client asks for such a task itself, and waits for it.
    return "required".equals(tool.object("execution").get("taskSupport"))
        ? Translation.without(tool, "execution", "taskSupport")
        : tool;
  }
}
