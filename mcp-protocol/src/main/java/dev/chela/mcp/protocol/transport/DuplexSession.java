package dev.chela.mcp.protocol.transport;

import dev.chela.mcp.protocol.Caller;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.Message;
import org.jspecify.annotations.Nullable;

/** The server's end of a transport on which all messages share one channel, as on stdio. */
public abstract class DuplexSession implements Session, Exchange {
  private volatile JsonObject state = JsonObject.EMPTY;

  /** Makes a session with no state. */
  protected DuplexSession() {}

  @Override
  public Caller caller() {
    return Caller.LOCAL;
  }

  @Override
  public final JsonObject state() {
    return state;
  }

  @Override
  public final synchronized void store(String name, @Nullable Object value) {
    state = state.withOptional(name, value);
  }

  @Override
  public void finish(@Nullable Message reply) {
    if (reply != null) {
      send(reply);
    }
  }
}
