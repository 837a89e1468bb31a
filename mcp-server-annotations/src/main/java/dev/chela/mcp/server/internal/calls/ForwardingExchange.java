package dev.chela.mcp.server.internal.calls;

import dev.chela.mcp.protocol.Caller;
import dev.chela.mcp.protocol.transport.Exchange;
import dev.chela.mcp.protocol.transport.Sender;
import java.util.Map;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** An exchange on behalf of another sender: a handler sees that one's caller and headers. */
public abstract class ForwardingExchange implements Exchange {
  private final Sender sender;

  protected ForwardingExchange(Sender sender) {
    this.sender = sender;
  }

  @Override
  public Caller caller() {
    return sender.caller();
  }

  @Override
  public @Nullable Map<String, String> headers() {
    return sender.headers();
  }

  @Override
  public @Nullable Executor threadContext() {
    return sender.threadContext();
  }
}
