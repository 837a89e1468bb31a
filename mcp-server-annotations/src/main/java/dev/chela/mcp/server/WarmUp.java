package dev.chela.mcp.server;

import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.Limits;
import dev.chela.mcp.protocol.Message;
import dev.chela.mcp.protocol.internal.Threads;
import java.util.List;

/**
 * Loads the JSON library on another core while the main thread reads annotations. The two take
 * about as long, and a host waits for both every time it starts the server.
 */
final class WarmUp implements Runnable {
  private static boolean started;

  private WarmUp() {}

  static synchronized void start() {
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
