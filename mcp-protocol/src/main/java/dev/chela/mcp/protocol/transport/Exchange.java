package dev.chela.mcp.protocol.transport;

import dev.chela.mcp.protocol.Message;
import dev.chela.mcp.protocol.Registration;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The way back to the sender of one message. Safe for any thread. */
public interface Exchange extends Sender {
  /**
   * Says that work goes on after this exchange, so that a graceful stop waits for it.
   *
   * @param abandon ends the work, if the grace period runs out, and says when it has stopped
   * @return what to close when the work has ended
   */
  default Registration outlive(Supplier<CompletableFuture<?>> abandon) {
    return () -> {};
  }

  /** Closes the connection that waits for the reply, if the client is able to come back for it. */
  default void releaseConnection() {}

  /** Sends a notification or request that belongs to the request being served. */
  void send(Message message);

  /**
   * Ends the exchange. It is called once for each message.
   *
   * @param reply null if the message needs no answer, or was cancelled
   */
  void finish(@Nullable Message reply);
}
