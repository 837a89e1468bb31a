package dev.chela.mcp.stdio;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.chela.mcp.protocol.Message;
import dev.chela.mcp.protocol.Registration;
import dev.chela.mcp.protocol.internal.logging.Log;
import dev.chela.mcp.protocol.internal.messages.Topic;
import dev.chela.mcp.protocol.internal.requests.HeldWork;
import dev.chela.mcp.protocol.internal.threads.Dispatcher;
import dev.chela.mcp.protocol.internal.threads.LatencyTracker;
import dev.chela.mcp.protocol.internal.threads.Threads;
import dev.chela.mcp.protocol.transport.DuplexSession;
import dev.chela.mcp.protocol.transport.Service;
import java.io.ByteArrayInputStream;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Serves one client over a pair of streams, usually the process's own. */
public final class StdioServer {
  /** Replies to quick calls are written together, but early enough for the client to get going. */
  private static final int FLUSH_SIZE = 16 << 10;

  @GuardedBy("StdioServer.class")
  private static boolean claimed;

  private final LineReader reader;
  private final LineWriter writer;
  private final int maxBacklog;
  private final HeldWork tasks = new HeldWork();
  private final Client client = new Client();
  private final Service.Connection connection;
  private final Dispatcher dispatcher = new Dispatcher(client);
  private final CountDownLatch inputEnded = new CountDownLatch(1);

  private StdioServer(Service service, InputStream in, OutputStream out) {
    reader = new LineReader(in, service.limits());
    writer =
        new LineWriter(out) {
          @Override
          void broke() {
            inputEnded.countDown();
          }
        };
    maxBacklog = Math.max(service.limits().maxMessageBytes(), FLUSH_SIZE);
    connection = service.connect(client);
  }

  /**
   * Keeps the standard streams for the protocol: from now on {@link System#out} prints to standard
   * error, and {@link System#in} is empty. Serving does this itself; call it sooner if the
   * application prints, or sets up logging, before then.
   */
  public static synchronized void claimStdout() {
    if (!claimed) {
      claimed = true;
      System.setOut(System.err);
      System.setIn(new ByteArrayInputStream(new byte[0]));
    }
  }

  /** Claims the standard streams, and serves on them until the input ends. */
  public static void serve(Service service) throws InterruptedException {
    claimStdout();
    serve(
        service, new FileInputStream(FileDescriptor.in), new FileOutputStream(FileDescriptor.out));
  }

  /**
   * Serves until the input ends and every reply has been written. The streams are left open. Calls
   * get the server's grace period to finish, and are then cancelled.
   */
  public static void serve(Service service, InputStream in, OutputStream out)
      throws InterruptedException {
    new StdioServer(service, in, out).serve(service.shutdownGrace());
  }

  private void serve(Duration grace) throws InterruptedException {
    try (connection) {
      dispatcher.start();
      inputEnded.await();
      connection.drain().get(writer.isBroken() ? 0 : Threads.nanos(grace), TimeUnit.NANOSECONDS);
    } catch (TimeoutException | ExecutionException e) {
      Log.warn("The client has gone, so the calls that were still running have been cancelled");
      awaitCleanUp();
    }
    // Nobody is left to ask for their results.
    tasks.abandon();
    writer.flush();
    writer.awaitBacklog(0);
  }

  /** The JVM may exit next, and cancelled handlers have processes to end and files to delete. */
  private void awaitCleanUp() throws InterruptedException {
    try {
      connection.drain().get(1, TimeUnit.SECONDS);
    } catch (TimeoutException | ExecutionException e) {
      Log.warn("A cancelled handler has not stopped");
    }
  }

  /** The work that the client's lines bring, with a flush wherever reading would have to wait. */
  private final class Client extends DuplexSession
      implements Dispatcher.Source, LatencyTracker.Tracked {
    private boolean justFlushed;

    @Override
    public @Nullable Runnable next() {
      try {
        while (!writer.isBroken()) {
          int backlog = writer.backlog();
          if (backlog > 0 && !justFlushed && (backlog >= FLUSH_SIZE || !reader.hasLine())) {
            justFlushed = true;
            return this;
          }
          justFlushed = false;
          if (backlog > maxBacklog) {
            writer.awaitBacklog(maxBacklog);
          }
          Message message = reader.next();
          if (message == null) {
            break;
          }
          Runnable work = connection.accept(message, this);
          if (work != null) {
            return work;
          }
        }
      } catch (IOException | InterruptedException | RuntimeException | Error e) {
        Log.error("Cannot read from the client", e);
      }
      inputEnded.countDown();
      return null;
    }

    /** Flushes as a piece of work, so that reading goes on if the client is not reading yet. */
    @Override
    public void run() {
      writer.flush();
    }

    @Override
    public @Nullable LatencyTracker latency() {
      return null;
    }

    @Override
    public Registration outlive(Supplier<CompletableFuture<?>> abandon) {
      return tasks.add(abandon);
    }

    @Override
    public void finish(@Nullable Message reply) {
      if (reply != null) {
        writer.append(reply);
        if (!dispatcher.isCurrentThread()) {
          writer.flush();
        }
      }
    }

    @Override
    public void send(Message message) {
      if (Topic.isChange(message)) {
        // One thread tells every client of a change, so it must not wait for this one.
        if (writer.backlog() <= maxBacklog) {
          writer.append(message);
          writer.flush(0);
        }
        return;
      }
      writer.append(message);
      writer.flush();
      try {
        writer.awaitBacklog(maxBacklog);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
      }
    }
  }
}
