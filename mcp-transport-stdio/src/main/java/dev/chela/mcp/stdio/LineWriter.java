package dev.chela.mcp.stdio;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.Message;
import dev.chela.mcp.protocol.internal.threads.Threads;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import org.jspecify.annotations.Nullable;

/**
 * Writes whole lines from many threads. Lines gather in a buffer, and one thread at a time writes
 * all that have gathered, so a peer that is slow to read holds up that thread alone.
 */
abstract class LineWriter {
  private static final int WRITE_SIZE = 1 << 16;
  private static final int MAX_IDLE_BUFFER = 4 << 20;

  private final OutputStream out;

  @GuardedBy("this")
  private Buffer gathering = new Buffer();

  /** Null while a thread is writing it. */
  @GuardedBy("this")
  private @Nullable Buffer spare = new Buffer();

  private volatile int backlog;

  @GuardedBy("this")
  private long total;

  private volatile boolean broken;

  /** Set while a worker is about to flush, which then serves all who have appended. */
  private volatile boolean isHandedOff;

  LineWriter(OutputStream out) {
    this.out = out;
  }

  /** Learns, on a thread that must not be held up, that the peer has closed its end. */
  abstract void broke();

  /** Adds a line to the next write, and returns how many bytes have been added so far in all. */
  synchronized long append(Message message) {
    if (!broken) {
      boolean whole = false;
      try {
        Json.write(message.toJson(), gathering);
        gathering.write('\n');
        whole = true;
      } finally {
        if (!whole) {
          gathering.truncate(backlog);
        }
      }
      total += gathering.size() - backlog;
      backlog = gathering.size();
    }
    return total;
  }

  /** Returns how many bytes wait for a write to start. */
  int backlog() {
    return backlog;
  }

  /** Returns whether the peer has closed its end, so that lines are dropped. */
  boolean isBroken() {
    return broken;
  }

  /** Writes what has gathered, unless another thread is already doing that. */
  void flush() {
    flush(Long.MAX_VALUE);
  }

  /** Flushes, but leaves it to a worker once the bytes in all go past {@code safeTotal}. */
  void flush(long safeTotal) {
    Buffer written = null;
    while (true) {
      Buffer batch;
      synchronized (this) {
        if (written != null) {
          spare = written.emptied();
          notifyAll();
        }
        if (spare == null || backlog == 0) {
          return;
        } else if (total > safeTotal) {
          if (isHandedOff) {
            return;
          }
          isHandedOff = true;
          break;
        }
        batch = gathering;
        gathering = spare;
        spare = null;
        backlog = 0;
      }
      write(batch);
      written = batch;
    }
    Threads.execute(
        () -> {
          isHandedOff = false;
          flush();
        });
  }

  /** Waits until no more than {@code bytes} wait behind a write; with 0, until all is written. */
  synchronized void awaitBacklog(int bytes) throws InterruptedException {
    while (spare == null && (bytes == 0 || backlog > bytes)) {
      wait();
    }
  }

  private void write(Buffer batch) {
    try {
      batch.writeInPieces(out);
      out.flush();
    } catch (IOException e) {
      broken = true;
      broke();
    }
  }

  private static final class Buffer extends ByteArrayOutputStream {
    Buffer() {
      super(8192);
    }

    void truncate(int size) {
      count = size;
    }

    Buffer emptied() {
      count = 0;
      return buf.length > MAX_IDLE_BUFFER ? new Buffer() : this;
    }

    /** The JVM copies each write to native memory, so one huge write would double its cost. */
    void writeInPieces(OutputStream out) throws IOException {
      for (int at = 0; at < count; at += WRITE_SIZE) {
        out.write(buf, at, Math.min(WRITE_SIZE, count - at));
      }
    }
  }
}
