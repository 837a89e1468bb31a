package dev.chela.mcp.http;

import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.Message;
import dev.chela.mcp.protocol.ToolDefinition;
import dev.chela.mcp.protocol.internal.logging.Log;
import dev.chela.mcp.protocol.internal.web.MirroredHeaders;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Remembers, from the lists that pass by, which arguments each tool wants repeated in headers. */
final class ToolHeaders {
  private final Map<String, MirroredHeaders> byTool = new ConcurrentHashMap<>();

  /** Returns the headers for a request's arguments. */
  Map<String, String> of(Message.Request request) {
    MirroredHeaders headers =
        request.method().equals("tools/call")
            ? byTool.get(request.params().string("name", ""))
            : null;
    return headers == null ? Map.of() : headers.headersFor(request.params().object("arguments"));
  }

  /**
   * Returns a page of tools without those whose marks break the rules, as the protocol requires.
   */
  Message learn(Message.Result page) {
    List<@Nullable Object> valid = new ArrayList<>();
    for (Object entry : page.result().list("tools")) {
      ToolDefinition tool =
          new ToolDefinition(entry instanceof JsonObject json ? json : JsonObject.EMPTY);
      try {
        MirroredHeaders headers = MirroredHeaders.of(tool.inputSchema());
        byTool.compute(tool.name(), (name, old) -> headers.isEmpty() ? null : headers);
        valid.add(entry);
      } catch (IllegalArgumentException e) {
        byTool.remove(tool.name());
        Log.warn("Tool " + Json.describe(tool.name()) + " is left out: " + e.getMessage());
      }
    }
    return valid.size() == page.result().list("tools").size()
        ? page
        : new Message.Result(page.id(), page.result().with("tools", valid));
  }
}
