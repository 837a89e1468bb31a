package dev.chela.cli.pages;

import static org.assertj.core.api.Assertions.assertThat;

import dev.chela.cli.targets.Urls;
import dev.chela.mcp.client.McpClient;
import dev.chela.mcp.http.McpHttpServer;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.McpException;
import dev.chela.mcp.protocol.ResourceDefinition;
import dev.chela.mcp.protocol.ToolDefinition;
import dev.chela.mcp.protocol.transport.ClientTransport;
import dev.chela.mcp.server.McpServer;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class InspectorTest {
  @Test
  void theInspectorShowsTheToolsWhenAnotherListFails() {
    List<JsonObject> events = new CopyOnWriteArrayList<>();
    McpServer.Builder server =
        McpServer.builder("sample", "1")
            .resource(
                ResourceDefinition.of("notes://a", "a", "A note."), (arguments, context) -> "");
    for (String name : List.of("a", "b", "c")) {
      server.tool(ToolDefinition.of(name, "Does nothing."), (arguments, context) -> "");
    }
    try (McpHttpServer http = McpHttpServer.builder().serve("/mcp", server.build()).start()) {
      Inspector inspector = new Inspector(new Bench(http.uri("/mcp").toString()), "a", events::add);
      inspector.start();
      inspector.close();
    }

    assertThat(events)
        .anyMatch(event -> "ready".equals(event.get("event")) && event.list("tools").size() == 3)
        .anyMatch(event -> "Cannot list its resources: HTTP 500".equals(event.get("line")));
  }

  /** Its server cannot list its resources. */
  private record Bench(String url) implements PageBackend, PageBackend.Subject {
    @Override
    public @Nullable String onlyTarget() {
      return null;
    }

    @Override
    public Subject subject(String name, Consumer<String> log) {
      return this;
    }

    @Override
    public McpClient.Builder client(UnaryOperator<ClientTransport> tap) {
      return McpClient.builder(tap.apply(Urls.transport(url, Map.of(), Map.of())))
          .intercept(
              (call, next) -> {
                if (call.method().equals("resources/list")) {
                  throw new McpException("HTTP 500");
                }
                return next.proceed(call);
              });
    }

    @Override
    public @Nullable Path file() {
      return null;
    }

    @Override
    public String mask(String text) {
      return text;
    }
  }
}
