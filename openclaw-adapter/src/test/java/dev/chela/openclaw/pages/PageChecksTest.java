package dev.chela.openclaw.pages;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.chela.mcp.client.McpClient;
import dev.chela.mcp.http.McpHttpServer;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.McpException;
import dev.chela.mcp.protocol.transport.ClientTransport;
import dev.chela.openclaw.config.Installation;
import dev.chela.openclaw.registry.SampleServer;
import dev.chela.openclaw.targets.Urls;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PageChecksTest {
  @TempDir Path folder;

  @Test
  void theInspectorShowsTheToolsWhenAnotherListFails() {
    List<JsonObject> events = new CopyOnWriteArrayList<>();
    try (McpHttpServer http =
        McpHttpServer.builder().serve("/mcp", SampleServer.builder().build()).start()) {
      Inspector inspector =
          new Inspector(new Bench(folder, http.uri("/mcp").toString()), "a", events::add);
      inspector.start();
      inspector.close();
    }

    assertThat(events)
        .anyMatch(event -> "ready".equals(event.get("event")) && event.list("tools").size() == 3)
        .anyMatch(event -> "Cannot list its resources: HTTP 500".equals(event.get("line")));
  }

  @Test
  void tryingAnEntryRefusesAVariableThatWouldBeDropped() {
    JsonObject entry = JsonObject.of("command", "x", "env", JsonObject.of("PYTHONPATH", "."));

    assertThatThrownBy(
            () ->
                new SettingsJobs(new Bench(folder, ""))
                    .run("try", JsonObject.of("name", "a", "entry", entry), update -> {}))
        .hasMessageStartingWith("OpenClaw drops PYTHONPATH");
  }

  /** Its server cannot list its resources. */
  private record Bench(Path folder, String url) implements Workbench, Workbench.Subject {
    @Override
    public @Nullable String onlyTarget() {
      return null;
    }

    @Override
    public Installation installation() {
      return Installation.find(Map.of("OPENCLAW_STATE_DIR", folder.toString()), null);
    }

    @Override
    public int run(List<String> args, Consumer<String> out, Consumer<String> err) {
      throw new UnsupportedOperationException();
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
