package dev.chela.mcp.client;

import static org.assertj.core.api.Assertions.assertThat;

import dev.chela.mcp.protocol.Revision;
import dev.chela.mcp.stdio.StdioTransport;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Processes of a child's whose parent exits before anyone has seen them. */
@DisabledOnOs(OS.WINDOWS)
class OrphansTest extends ClientRig {
  private static final String ORPHAN = "(nohup sleep 60 >/dev/null 2>&1 & echo $! >&2); ";
  private static final String SERVE =
      "read l; echo '{\"jsonrpc\":\"2.0\",\"id\":1,\"result\":{\"protocolVersion\":\"2025-11-25\"}}'; cat >/dev/null; ";

  @ParameterizedTest
  @ValueSource(strings = {ORPHAN + SERVE, SERVE + ORPHAN})
  void closingEndsThemButNotThoseOfAnotherClient(String script) throws Exception {
    BlockingQueue<String> pids = new LinkedBlockingQueue<>();
    closing(connect(ORPHAN + SERVE, pids));
    String others = take(pids);

    connect(script, pids).close();

    assertThat(isRunning(take(pids))).isFalse();
    assertThat(isRunning(others)).isTrue();
  }

  private static McpClient connect(String script, BlockingQueue<String> pids) {
    return McpClient.builder(StdioTransport.command("sh", "-c", script).onStderr(pids::add))
        .revision(Revision.V2025_11_25)
        .connect();
  }

  /** A process that has ended but has not been reaped has no command. */
  private static boolean isRunning(String pid) {
    return ProcessHandle.of(Long.parseLong(pid)).flatMap(p -> p.info().command()).isPresent();
  }
}
