package dev.chela.mcp.http.internal.connecting;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.chela.mcp.http.internal.wire.Http;
import dev.chela.mcp.protocol.Limits;
import dev.chela.mcp.protocol.McpException;
import dev.chela.mcp.protocol.TransportException;
import dev.chela.mcp.protocol.internal.secrets.Secrets;
import dev.chela.mcp.protocol.internal.threads.Sweeper;
import java.net.URI;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.SSLContext;
import org.eclipse.jetty.client.BytesRequestContent;
import org.eclipse.jetty.client.CompletableResponseListener;
import org.eclipse.jetty.client.ContentResponse;
import org.eclipse.jetty.client.Request;
import org.jspecify.annotations.Nullable;

/**
 * Makes the small requests that an extension needs beside MCP, such as OAuth's. They go through a
 * transport's proxy, trust and resolver, but carry none of its headers, and follow no redirect.
 */
public final class PlainHttp {
  private static final int MAX_BYTES = 1 << 20;
  private static final int TIMEOUT_SECONDS = 30;
  private static final Duration IDLE = Duration.ofSeconds(5);

  /** A response, with its headers by a name in any case. */
  public record Reply(int status, Map<String, String> headers, String body) {
    /** Leaves out the body, which may hold a token. */
    @Override
    public String toString() {
      return "HTTP " + status;
    }
  }

  private final @Nullable URI proxy;
  private final @Nullable SSLContext tls;
  private final Target.Lookup lookup;

  /** Open while requests keep coming, so that there is nothing for the owner to close. */
  @GuardedBy("this")
  private final Map<String, Fetcher> byOrigin = new HashMap<>();

  private final Sweeper sweeper = new Sweeper(IDLE, this::closeIfIdle, this::isClosed);

  @GuardedBy("this")
  private int inFlight;

  public PlainHttp(@Nullable URI proxy, @Nullable SSLContext tls, Target.Lookup lookup) {
    this.proxy = proxy;
    this.tls = tls;
    this.lookup = lookup;
  }

  /**
   * Sends a request, and waits up to 30 seconds for a response of up to 1 MiB.
   *
   * @param body null for a GET; otherwise it is a POST
   * @throws TransportException if there is no response
   */
  public Reply send(URI uri, Map<String, String> headers, @Nullable String body) {
    Request request = lease(uri).newRequest(uri).timeout(TIMEOUT_SECONDS, TimeUnit.SECONDS);
    try {
      request.headers(fields -> headers.forEach(fields::put));
      if (body != null) {
        request.method("POST").body(new BytesRequestContent(body.getBytes(UTF_8)));
      }
      // Not interruptible: a refresh that the server has honoured must be stored.
      ContentResponse response = new CompletableResponseListener(request, MAX_BYTES).send().join();
      return new Reply(
          response.getStatus(),
          Http.toMap(response.getHeaders()),
          new String(response.getContent(), UTF_8));
    } catch (CompletionException e) {
      if (e.getCause() instanceof McpException refusal) {
        throw refusal;
      }
      throw new TransportException(
          "No response from %s: %s"
              .formatted(
                  Secrets.mask(uri.toString()),
                  Fetch.describe(requireNonNullElse(e.getCause(), e))));
    } finally {
      synchronized (this) {
        inFlight--;
      }
    }
  }

  private synchronized Fetcher lease(URI uri) {
    Target target = new Target(uri);
    target.proxy = proxy;
    target.tls = tls;
    Fetcher fetcher =
        byOrigin.computeIfAbsent(
            uri.getScheme() + uri.getRawAuthority(),
            unused -> new Fetcher(target, lookup, Limits.DEFAULT, () -> () -> {}));
    inFlight++;
    sweeper.wake();
    return fetcher;
  }

  private synchronized void closeIfIdle() {
    if (inFlight == 0) {
      byOrigin.values().forEach(Fetcher::close);
      byOrigin.clear();
    }
  }

  private synchronized boolean isClosed() {
    return byOrigin.isEmpty();
  }
}
