package dev.chela.mcp.server.internal.serving;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.chela.mcp.protocol.Message;
import dev.chela.mcp.protocol.RpcException;
import dev.chela.mcp.protocol.internal.threads.Threads;
import dev.chela.mcp.protocol.transport.Exchange;
import dev.chela.mcp.server.internal.calls.ForwardingExchange;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gathers the replies to a JSON-RPC batch, which go back together. */
final class BatchExchange extends ForwardingExchange {
  private final Exchange whole;

  @GuardedBy("this")
  private final List<Message> replies = new ArrayList<>();

  @GuardedBy("this")
  private int unfinished;

  private BatchExchange(Exchange whole, int size) {
    super(whole);
    this.whole = whole;
    unfinished = size;
  }

  static @Nullable Runnable accept(
      Message.Batch batch, ServerConnection connection, Exchange whole) {
    if (!Negotiation.allowsBatches(connection.session)) {
      whole.finish(refusal(null, "Batches exist only in protocol version 2025-03-26"));
      return null;
    }
    BatchExchange exchange = new BatchExchange(whole, batch.messages().size());
    List<Runnable> work = new ArrayList<>();
    for (Message message : batch.messages()) {
      if (message instanceof Message.Request request && request.method().equals("initialize")) {
        exchange.finish(refusal(request.id(), "\"initialize\" cannot be part of a batch"));
        continue;
      }
      Runnable remaining = connection.accept(message, exchange);
      if (remaining != null) {
        work.add(remaining);
      }
    }
    return work.isEmpty() ? null : () -> work.forEach(Threads::execute);
  }

  private static Message refusal(@Nullable Object id, String cause) {
    return new Message.Failure(id, new RpcException(RpcException.INVALID_REQUEST, cause));
  }

  @Override
  public void send(Message message) {
    whole.send(message);
  }

  @Override
  public synchronized void finish(@Nullable Message reply) {
    if (reply != null) {
      replies.add(reply);
    }
    if (--unfinished == 0) {
      whole.finish(replies.isEmpty() ? null : new Message.Batch(replies));
    }
  }
}
