package dev.chela.openclaw.targets;

import dev.chela.mcp.protocol.Limits;
import dev.chela.mcp.protocol.Message;
import dev.chela.mcp.protocol.TransportException;
import dev.chela.mcp.protocol.transport.ClientTransport;
import dev.chela.mcp.stdio.StdioTransport;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A child process whose standard error the user sees as it comes, and only once: a failure does not
 * quote it, and a child that is started again, as one that dies in the handshake is, does not
 * repeat it.
 */
final class LoggedChild implements ClientTransport {
  private static final String QUOTED_OUTPUT = ". Its last output was:";
  private static final int MAX_REMEMBERED_LINES = 1000;
  private static final long DRAIN_MILLIS = 1000;

  private final String name;
  private final StdioTransport child;
  private final Consumer<String> log;
  private final List<String> shown = new ArrayList<>();

  LoggedChild(String name, StdioTransport child, Consumer<String> log) {
    this.name = name;
    this.child = child;
    this.log = log;
  }

  @Override
  public Channel open(Receiver receiver, Limits limits) {
    Start start = new Start(receiver);
    Channel channel = child.onStderr(start::printed).open(start, limits);
    return new Channel() {
      @Override
      public void send(Message message) {
        channel.send(message);
      }

      @Override
      public void close() {
        channel.close();
        start.awaitLastLine();
      }
    };
  }

  @Override
  public String toString() {
    return name;
  }

  /** One run of the child. */
  private final class Start implements Receiver {
    private final Receiver receiver;
    private final List<String> shownBefore;
    private volatile @Nullable Thread logReader;

    Start(Receiver receiver) {
      this.receiver = receiver;
      synchronized (shown) {
        shownBefore = new ArrayList<>(shown);
      }
    }

    void printed(String line) {
      logReader = Thread.currentThread();
      if (!shownBefore.remove(line)) {
        log.accept(line);
        synchronized (shown) {
          if (shown.size() < MAX_REMEMBERED_LINES) {
            shown.add(line);
          }
        }
      }
    }

    /** The command exits right after closing, which must not cut a stack trace short. */
    void awaitLastLine() {
      Thread reader = logReader;
      try {
        if (reader != null) {
          reader.join(DRAIN_MILLIS);
        }
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
      }
    }

    @Override
    public void received(Message message) {
      receiver.received(message);
    }

    @Override
    public void closed(TransportException cause) {
      String message = String.valueOf(cause.getMessage()).replace(child.toString(), name);
      int quote = message.indexOf(QUOTED_OUTPUT);
      receiver.closed(new TransportException(quote < 0 ? message : message.substring(0, quote)));
    }
  }
}
