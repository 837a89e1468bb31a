package dev.chela.mcp.protocol.transport;

import dev.chela.mcp.protocol.Caller;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.Message;
import org.jspecify.annotations.Nullable;

/** What outlasts a request in the revisions that open with {@code initialize}. */
public interface Session extends Sender {
  /** Returns the session of a connection that serves only stateless requests. */
  static Session none() {
    return new DuplexSession() {
      @Override
      public Caller caller() {
        return Caller.ANONYMOUS;
      }

      @Override
      public void send(Message message) {}
    };
  }

  /** Returns what the server has stored, which is nothing before the handshake. */
  JsonObject state();

  /** Stores a JSON value in the state, or removes the member if {@code value} is null. */
  void store(String name, @Nullable Object value);

  /** Sends a message that belongs to no request. */
  void send(Message message);
}
