package dev.chela.examples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.chela.mcp.client.McpClient;
import dev.chela.mcp.protocol.Revision;
import dev.chela.mcp.protocol.ToolResult;
import dev.chela.mcp.protocol.transport.InMemoryTransport;
import dev.chela.mcp.server.McpServer;
import dev.chela.testing.Checkout;
import dev.chela.testing.Program;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The calculator example, and the client example that calls it. */
class CalculatorTest {
  @TempDir Path home;

  @ParameterizedTest
  @EnumSource(Revision.class)
  void adds(Revision revision) {
    try (McpClient client = McpClient.builder(calculator()).revision(revision).connect()) {
      assertThat(client.callTool("add", Map.of("a", 2, "b", 3)).text()).isEqualTo("5");
    }
  }

  @Test
  void aSumThatOverflowsIsAnErrorAndNotAWrongNumber() {
    try (McpClient client = McpClient.connect(calculator())) {
      ToolResult sum = client.callTool("add", Map.of("a", Integer.MAX_VALUE, "b", 1));
      assertThat(sum.isError()).isTrue();
      assertThat(sum.text()).contains("ArithmeticException");
    }
  }

  @Test
  void theClientStartsTheServerListsItsToolAndCallsIt() {
    String[] server = Checkout.java(Calculator.class).toArray(String[]::new);
    assertThat(clientProgram().with(server).succeed().lines())
        .containsExactly("add: Add two numbers and return the result.", "2 + 3 = 5");
  }

  @Test
  void theClientAsksForACommandWhenItHasNone() {
    Program.Output output = clientProgram().run();
    assertThat(output.exitCode()).isEqualTo(2);
    assertThat(output.stderr()).startsWith("Give the command that starts the server");
  }

  private Program clientProgram() {
    return Program.isolated(home, Checkout.java(CalculatorClient.class));
  }

  private static InMemoryTransport calculator() {
    return InMemoryTransport.to(
        McpServer.builder("calculator", "1.0").add(new Calculator()).build());
  }
}
