package dev.chela.mcp.protocol.internal.messages;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.Limits;
import dev.chela.mcp.protocol.Message;
import dev.chela.mcp.protocol.internal.threads.Threads;
import java.util.List;

/**
 * Loads the JSON library on another core while the main thread reads annotations, or starts Jetty.
 * Whoever starts a program waits for both.
 */
public final class WarmUp implements Runnable {
  @GuardedBy("WarmUp.class")
  private static boolean started;

  private WarmUp() {}

  /** Starts loading, the first time. */
  public static synchronized void start() {
    if (!started) {
      started = true;
      Threads.start("chela-warm-up", new WarmUp());
    }
  }

  @Override
  public void run() {
    byte[] sample = new Message.Request(0, "ping", JsonObject.of("a", List.of())).encode();
    Message.decode(sample, 0, sample.length, Limits.DEFAULT);
  }
}
