package dev.chela.mcp.protocol.transport;

import dev.chela.mcp.protocol.Caller;
import dev.chela.mcp.protocol.Message;
import org.jspecify.annotations.Nullable;

/** The way back to the sender of one message. Safe for any thread. */
public interface Exchange {
  /** Returns who sent the message. */
  default Caller caller() {
    return Caller.ANONYMOUS;
  }

  /** Sends a notification or request that belongs to the request being served. */
  void send(Message message);

  /**
   * Ends the exchange. It is called once for each message.
   *
   * @param reply null if the message needs no answer, or was cancelled
   */
  void finish(@Nullable Message reply);
}
