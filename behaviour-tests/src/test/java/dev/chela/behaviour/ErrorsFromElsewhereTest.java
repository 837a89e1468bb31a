package dev.chela.behaviour;

import static org.assertj.core.api.Assertions.assertThat;

import dev.chela.mcp.client.McpClient;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.Revision;
import dev.chela.mcp.protocol.RpcException;
import dev.chela.mcp.protocol.StoreException;
import dev.chela.mcp.protocol.ToolResult;
import dev.chela.mcp.server.McpServer;
import dev.chela.mcp.server.Prompt;
import dev.chela.mcp.server.Tool;
import dev.chela.testing.CapturedLog;
import dev.chela.testing.ScriptedServer;
import dev.chela.testing.rig.Rig;
import dev.chela.testing.rig.Wire;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Some codes promise that nothing ran, so a handler that has run must not let one escape. */
class ErrorsFromElsewhereTest extends Rig {
  private static final Wire HTTP = new Wire(Wire.Kind.HTTP, Revision.V2026_07_28);

  private final AtomicInteger runs = new AtomicInteger();
  private Runnable fault;

  @Tool
  void order() {
    runs.incrementAndGet();
    fault.run();
  }

  @Prompt
  String advice() {
    order();
    return "";
  }

  @ParameterizedTest
  @ValueSource(
      ints = {RpcException.OVERLOADED, RpcException.HEADER_MISMATCH, RpcException.METHOD_NOT_FOUND})
  void anotherServersErrorIsAnOrdinaryFailure(int code) {
    ScriptedServer behind =
        new ScriptedServer()
            .on(
                "tools/call",
                request -> {
                  throw new RpcException(code, "secret");
                });
    McpClient inner = closing(McpClient.connect(behind));
    fault = () -> inner.callTool("other", Map.of());
    McpClient client = connect(HTTP, this);
    closing(new CapturedLog());

    ToolResult result = client.callTool("order", Map.of());
    assertThat(result.isError()).isTrue();
    assertThat(result.text())
        .contains("failed with " + RpcException.class.getName())
        .doesNotContain("secret");
    assertThat(errorOf(() -> client.getPrompt("advice", Map.of())))
        .containsEntry("code", RpcException.INTERNAL_ERROR);
    assertThat(runs).hasValue(2);
  }

  @Test
  void aStoreThatFailsInAToolIsAToolError() {
    fault =
        () -> {
          throw new StoreException();
        };
    assertThat(connect(HTTP, this).callTool("order", Map.of()).text())
        .isEqualTo("The server cannot reach its store");
  }

  @Test
  void retiredCodesAreNotSentToAStatelessClient() {
    McpClient client = connect(HTTP, this);
    fault =
        () -> {
          throw new RpcException(-32002, "Gone");
        };
    assertThat(errorOf(() -> client.callTool("order", Map.of())))
        .containsEntry("code", RpcException.INVALID_PARAMS);
    fault =
        () -> {
          throw new RpcException(-32042, "Sign in");
        };
    assertThat(errorOf(() -> client.callTool("order", Map.of())))
        .containsEntry("code", RpcException.INTERNAL_ERROR);
  }

  @Test
  void aStoreThatFailsAfterTheToolHasRunDoesNotSayThatItDidNot() {
    fault = () -> {};
    McpServer audited =
        server(this)
            .intercept(
                (call, next) -> {
                  JsonObject result = next.proceed(call);
                  if (runs.get() > 0) {
                    throw new StoreException();
                  }
                  return result;
                })
            .build();
    assertThat(errorOf(() -> connect(HTTP, audited).callTool("order", Map.of())))
        .containsEntry("code", RpcException.INTERNAL_ERROR);
  }
}
