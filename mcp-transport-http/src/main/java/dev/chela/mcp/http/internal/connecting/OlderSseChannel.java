package dev.chela.mcp.http.internal.connecting;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.chela.mcp.http.internal.sse.EventReader;
import dev.chela.mcp.http.internal.wire.Http;
import dev.chela.mcp.protocol.HttpStatusException;
import dev.chela.mcp.protocol.McpException;
import dev.chela.mcp.protocol.Message;
import dev.chela.mcp.protocol.TransportException;
import dev.chela.mcp.protocol.internal.secrets.SentSecrets;
import dev.chela.mcp.protocol.transport.ClientTransport;
import java.net.URI;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.eclipse.jetty.http.HttpFields;
import org.jspecify.annotations.Nullable;

/** The client's end of HTTP+SSE: one stream brings every message, and names the URL to post to. */
public final class OlderSseChannel implements ClientTransport.Channel {
  private final Fetcher fetcher;
  private final ClientTransport.Receiver receiver;
  private final ToolHeaders toolHeaders = new ToolHeaders();
  private final CompletableFuture<URI> endpoint = new CompletableFuture<>();

  /** The requests that await a reply, whose error may repeat a secret of theirs. */
  private final Map<Object, Fetch> awaited = new ConcurrentHashMap<>();

  /** Why Streamable HTTP was refused. If this fallback fails too, that is the error to report. */
  private final @Nullable HttpStatusException firstRefusal;

  /** Completes once the messages that later ones must not overtake have been taken. */
  @GuardedBy("this")
  private CompletableFuture<?> ready = endpoint;

  OlderSseChannel(
      Fetcher fetcher,
      ClientTransport.Receiver receiver,
      @Nullable HttpStatusException firstRefusal) {
    this.fetcher = fetcher;
    this.receiver = receiver;
    this.firstRefusal = firstRefusal;
    try {
      Map<String, String> headers = fetcher.headers(Map.of());
      headers.put("Accept", Http.EVENTS);
      new Events(fetcher, headers).start();
    } catch (RuntimeException e) {
      receiver.closed(
          new TransportException("Cannot send to " + fetcher.target + ": " + e.getMessage(), e));
    }
  }

  @Override
  public void send(Message message) {
    send(message, Map.of());
  }

  @Override
  public synchronized void send(Message message, Map<String, String> ofThisCall) {
    Map<String, String> headers = new LinkedHashMap<>(fetcher.headers(ofThisCall));
    headers.putAll(toolHeaders.mirror(message));
    CompletableFuture<Void> taken = ready.thenCompose(unused -> post(message, headers));
    if (Http.isNotification(message, "notifications/initialized")) {
      ready = taken;
    }
  }

  @Override
  public Map<String, String> userHeaders(Map<String, String> further) {
    return fetcher.headers(further);
  }

  @Override
  public void close() {
    fetcher.close();
  }

  private CompletableFuture<Void> post(Message message, Map<String, String> headers) {
    Delivery delivery =
        new Delivery(fetcher, "POST", endpoint.join(), headers, message) {
          @Override
          void undelivered(McpException cause) {
            if (message instanceof Message.Request request) {
              awaited.remove(request.id());
              receiver.failed(request.id(), cause);
            }
          }
        };
    if (message instanceof Message.Request request) {
      awaited.put(request.id(), delivery);
    } else if (message instanceof Message.Notification news
        && news.method().equals(Http.CANCELLED)) {
      awaited.remove(requireNonNullElse(news.params().get("requestId"), ""));
    }
    delivery.start();
    return delivery.done;
  }

  private final class Events extends Fetch {
    Events(Fetcher fetcher, Map<String, String> headers) {
      super(fetcher, "GET", fetcher.target.uri, headers, null);
      isAwaited = true;
    }

    @Override
    EventReader opened(HttpFields responseHeaders) {
      sessionOpened();
      return new EventReader(
          fetcher.limits,
          (type, data) -> {
            if (type.equals("endpoint")) {
              endpoint.complete(
                  fetcher.resolve(uri(), data.toString(UTF_8).strip(), "wants messages posted to"));
            } else if (type.equals("message")) {
              Message message = masked(data.decodeEvent(fetcher.limits));
              receiver.received(
                  message instanceof Message.Result result
                          && result.result().containsKey("resultType")
                      ? toolHeaders.learn(result)
                      : message);
            }
          });
    }

    private Message masked(Message message) {
      Object id = StreamableChannel.answeredId(message);
      Fetch asked = requireNonNullElse(id == null ? null : awaited.remove(id), this);
      return SentSecrets.maskError(message, asked::secrets);
    }

    @Override
    void completed(Reply reply) {
      if (reply.isStream()) {
        failed(new TransportException(fetcher.target + " closed its stream"));
      } else {
        failed(
            firstRefusal != null && reply.status() != 401 && reply.status() != 403
                ? firstRefusal
                : refusal(reply));
      }
    }

    @Override
    void failed(McpException cause) {
      receiver.closed(
          cause instanceof TransportException known
              ? known
              : new TransportException(String.valueOf(cause.getMessage()), cause));
    }
  }
}
