package dev.chela.mcp.http.internal.connecting;

import dev.chela.mcp.http.internal.wire.Http;
import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.Message;
import dev.chela.mcp.protocol.ToolDefinition;
import dev.chela.mcp.protocol.internal.logging.Log;
import dev.chela.mcp.protocol.internal.messages.Meta;
import dev.chela.mcp.protocol.internal.web.MirroredHeaders;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Remembers, from the lists that pass by, which arguments each tool wants repeated in headers. */
final class ToolHeaders {
  private final Map<String, MirroredHeaders> byTool = new ConcurrentHashMap<>();

  /** Returns the headers that repeat what a stateless request says; none for other messages. */
  Map<String, String> mirror(Message message) {
    if (!(message instanceof Message.Request request
        && request.params().object("_meta").get(Meta.REVISION) instanceof String revision)) {
      return Map.of();
    }
    Map<String, String> headers = new LinkedHashMap<>();
    String name = MirroredHeaders.name(request.method(), request.params());
    if (name != null) {
      headers.put("Mcp-Name", MirroredHeaders.encode(name));
      MirroredHeaders ofTool = request.method().equals("tools/call") ? byTool.get(name) : null;
      if (ofTool != null) {
        headers.putAll(ofTool.headersFor(request.params().object("arguments")));
      }
    }
    headers.put(Http.REVISION, revision);
    headers.put("Mcp-Method", request.method());
    return headers;
  }

  /** Returns the page without tools whose x-mcp-header is invalid, as the protocol requires. */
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
