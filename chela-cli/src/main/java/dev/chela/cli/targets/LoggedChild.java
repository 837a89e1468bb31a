package dev.chela.cli.targets;

import dev.chela.mcp.protocol.Limits;
import dev.chela.mcp.protocol.transport.ClientTransport;
import dev.chela.mcp.stdio.StdioTransport;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;

/**
 * A child process whose standard error the user sees as it comes, and only once: a failure does not
 * quote it, and a child that is started again, as one that dies in the handshake is, does not
 * repeat it.
 */
final class LoggedChild implements ClientTransport {
  private static final int MAX_REMEMBERED_LINES = 1000;

  private final StdioTransport child;
  private final Consumer<String> log;
  private final List<String> shown = new CopyOnWriteArrayList<>();

  LoggedChild(StdioTransport child, Consumer<String> log) {
    this.child = child.withoutQuotedOutput();
    this.log = log;
  }

  @Override
  public Channel open(Receiver receiver, Limits limits) {
    List<String> shownBefore = new ArrayList<>(shown);
    return child
        .onStderr(
            line -> {
              if (!shownBefore.remove(line)) {
                show(line);
              }
            })
        .open(receiver, limits);
  }

  private void show(String line) {
    log.accept(line);
    if (shown.size() < MAX_REMEMBERED_LINES) {
      shown.add(line);
    }
  }

  @Override
  public String toString() {
    return child.toString();
  }
}
