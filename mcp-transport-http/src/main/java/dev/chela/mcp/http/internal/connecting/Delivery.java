package dev.chela.mcp.http.internal.connecting;

import dev.chela.mcp.http.internal.sse.EventReader;
import dev.chela.mcp.protocol.McpException;
import dev.chela.mcp.protocol.Message;
import dev.chela.mcp.protocol.internal.logging.Log;
import java.net.URI;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.eclipse.jetty.http.HttpFields;
import org.jspecify.annotations.Nullable;

/** A request of whose response only the status matters. */
class Delivery extends Fetch {
  /** Completes, never exceptionally, when there is a response or there will be none. */
  final CompletableFuture<Void> done = new CompletableFuture<>();

  Delivery(
      Fetcher fetcher,
      String method,
      URI uri,
      Map<String, String> headers,
      @Nullable Message message) {
    super(fetcher, method, uri, headers, message == null ? null : message.encode());
    isAwaited = message instanceof Message.Request;
  }

  /** Learns that the server did not take it. */
  void undelivered(McpException cause) {
    Log.debug(cause::getMessage);
  }

  @Override
  final @Nullable EventReader opened(HttpFields responseHeaders) {
    done.complete(null);
    return null;
  }

  @Override
  final void completed(Reply reply) {
    if (reply.status() >= 300) {
      failed(refusal(reply));
    }
  }

  @Override
  final void failed(McpException cause) {
    if (done.complete(null)) {
      undelivered(cause);
    }
  }
}
