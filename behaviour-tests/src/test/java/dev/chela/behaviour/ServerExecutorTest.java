package dev.chela.behaviour;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.chela.mcp.client.McpClient;
import dev.chela.mcp.protocol.RpcException;
import dev.chela.mcp.server.Tool;
import dev.chela.testing.rig.Rig;
import dev.chela.testing.rig.Wire;
import java.util.Map;
import java.util.concurrent.RejectedExecutionException;

class ServerExecutorTest extends Rig {
  private volatile boolean isFull;

  @Tool
  String where() {
    return Thread.currentThread().getName();
  }

  private void execute(Runnable work) {
    if (isFull) {
      throw new RejectedExecutionException();
    }
    new Thread(work, "own").start();
  }

  @Wire.Every
  void callsRunOnTheExecutorOrAreRefusedAsOverload(Wire wire) {
    McpClient client =
        connect(wire, server(this).executor(this::execute).maxCallsInFlight(1).build());
    assertThat(client.callTool("where", Map.of()).text()).isEqualTo("own");

    isFull = true;
    assertThatThrownBy(() -> client.callTool("where", Map.of()))
        .isInstanceOfSatisfying(
            RpcException.class, e -> assertThat(e.code()).isEqualTo(RpcException.OVERLOADED))
        .hasMessage("The server's executor is full or stopped, and did not run this request");
    assertThat(client.listTools()).as("a list needs no thread of the executor").hasSize(1);

    isFull = false;
    assertThat(client.callTool("where", Map.of()).text())
        .as("the slot is free again")
        .isEqualTo("own");
  }
}
