package dev.chela.mcp.stdio;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.chela.mcp.protocol.Limits;
import dev.chela.mcp.protocol.Message;
import dev.chela.mcp.protocol.TransportException;
import dev.chela.mcp.protocol.internal.logging.Log;
import dev.chela.mcp.protocol.internal.requests.MalformedReply;
import dev.chela.mcp.protocol.internal.secrets.SentSecrets;
import dev.chela.mcp.protocol.internal.threads.Threads;
import dev.chela.mcp.protocol.transport.ClientTransport;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A connection to a server that runs as a child of this process. */
final class ChildProcess implements ClientTransport.Channel {
  /** What a pipe holds on every system. Within it, a write cannot block. */
  private static final int PIPE_CAPACITY = 4096;

  private static final int MAX_BACKLOG = 256 << 20;

  /** How long the exit code and the last output may lag behind each other. */
  private static final long SETTLE_MILLIS = 250;

  private final Process process;
  private final StdioTransport source;
  private final OutputTail tail;
  private final ClientTransport.Receiver receiver;
  private final LineWriter writer;
  private final ProcessTree tree;
  private final CountDownLatch stdoutEnded = new CountDownLatch(1);
  private final CountDownLatch stderrEnded = new CountDownLatch(1);
  private final AtomicBoolean ended = new AtomicBoolean();

  /** When this request is answered, the child has read its input up to {@code lastRequestEnd}. */
  @GuardedBy("this")
  private @Nullable Object lastRequestId;

  @GuardedBy("this")
  private long lastRequestEnd;

  private volatile long bytesRead;

  ChildProcess(
      Process process,
      ProcessMark mark,
      StdioTransport source,
      OutputTail tail,
      ClientTransport.Receiver receiver,
      Limits limits) {
    this.process = process;
    this.source = source;
    this.tail = tail;
    this.receiver = receiver;
    writer =
        new LineWriter(process.getOutputStream()) {
          @Override
          void broke() {
            Threads.execute(ChildProcess.this::reportEnd);
          }
        };
    tree = ProcessTree.of(process, mark);
    Threads.start("chela-stdout", () -> read(new LineReader(process.getInputStream(), limits)));
    Threads.start(
        "chela-stderr",
        () -> {
          tail.drain(process.getErrorStream());
          stderrEnded.countDown();
        });
    Threads.start("chela-exit", this::awaitExit);
  }

  /** A grandchild can keep the pipe open after the server has died, which holds up onExit() too. */
  private void awaitExit() {
    try {
      process.waitFor();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    reportEnd();
  }

  @Override
  public void send(Message message) {
    if (writer.backlog() > MAX_BACKLOG) {
      throw new TransportException(source + " has stopped reading its input");
    }
    tree.watch();
    long total = writer.append(message);
    if (message instanceof Message.Request request) {
      synchronized (this) {
        lastRequestId = request.id();
        lastRequestEnd = total;
      }
    }
    // A caller stuck in a write could not time out, so a worker does any write that might block.
    writer.flush(bytesRead + PIPE_CAPACITY);
  }

  @Override
  public String diagnosis() {
    String output = tail.lastLines().stream().map(source::quote).collect(Collectors.joining("\n"));
    return output.isEmpty() || !source.quotesOutput
        ? ""
        : ". Its last output was:\n" + output.indent(2).stripTrailing();
  }

  @Override
  public void close() {
    ended.set(true);
    tree.end(this::closeInput);
    try {
      // A program that exits right after closing must not cut the child's stack trace short.
      stderrEnded.await(2 * SETTLE_MILLIS, TimeUnit.MILLISECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void closeInput() {
    try (OutputStream stdin = process.getOutputStream()) {
      writer.flush();
      writer.awaitBacklog(0);
    } catch (IOException | InterruptedException e) {
      // The child has gone, or is about to be ended.
    }
  }

  private void read(LineReader reader) {
    try (InputStream stdout = process.getInputStream()) {
      for (Message message; (message = reader.next()) != null; ) {
        if (message instanceof Message.Malformed bad) {
          message = MalformedReply.recognize(bad, reader.malformedLine(), true);
        }
        if (message instanceof Message.Malformed bad && !bad.isResponse()) {
          String line = reader.malformedLine();
          tail.keep("(on stdout) " + line);
          Log.warn(source + " printed a line that is not a message: " + source.quote(line));
          continue;
        } else if (message instanceof Message.Result result) {
          answered(result.id());
          tree.watch();
        }
        receiver.received(SentSecrets.maskError(message, source::secrets));
      }
    } catch (IOException | RuntimeException | Error e) {
      tail.keep("(reading stdout) " + e);
    }
    stdoutEnded.countDown();
    reportEnd();
  }

  private synchronized void answered(Object id) {
    if (id.equals(lastRequestId)) {
      bytesRead = lastRequestEnd;
    }
  }

  private void reportEnd() {
    try {
      // What the child wrote before it exited is at most a pipe's worth, but may end a long line.
      stdoutEnded.await(2 * SETTLE_MILLIS, TimeUnit.MILLISECONDS);
      if (process.waitFor(SETTLE_MILLIS, TimeUnit.MILLISECONDS)) {
        stderrEnded.await(SETTLE_MILLIS, TimeUnit.MILLISECONDS);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    if (ended.compareAndSet(false, true)) {

      String closedEnd = writer.isBroken() ? " closed its input" : " closed its output";
      String how = process.isAlive() ? closedEnd : " exited with code " + process.exitValue();
      receiver.closed(new TransportException(source + how + diagnosis()));
      close();
    }
  }
}
