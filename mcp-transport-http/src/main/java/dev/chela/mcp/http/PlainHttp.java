package dev.chela.mcp.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.chela.mcp.protocol.Limits;
import dev.chela.mcp.protocol.McpException;
import dev.chela.mcp.protocol.TransportException;
import dev.chela.mcp.protocol.internal.secrets.Secrets;
import dev.chela.mcp.protocol.internal.threads.Sweeper;
import java.net.URI;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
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

  /**
   * A response.
   *
   * @param status such as 200
   * @param headers by a name in any case
   * @param body as UTF-8 text
   */
  public record Reply(int status, Map<String, String> headers, String body) {
    /** Leaves out the body, which may hold a token. */
    @Override
    public String toString() {
      return "HTTP " + status;
    }
  }

  private final HttpTransport transport;

  /** Open while requests keep coming, so that there is nothing for the owner to close. */
  private final Map<String, Fetcher> byOrigin = new HashMap<>();

  private final Sweeper sweeper = new Sweeper(IDLE, this::closeIfIdle, this::isClosed);
  private int inFlight;

  /** Makes a client that has the proxy and trust of {@code transport}. */
  public PlainHttp(HttpTransport transport) {
    this.transport = transport;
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
      Map<String, String> received = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
      response
          .getHeaders()
          .forEach(
              field ->
                  received.merge(
                      field.getName(), field.getValue(), (first, second) -> first + ", " + second));
      return new Reply(response.getStatus(), received, new String(response.getContent(), UTF_8));
    } catch (CompletionException e) {
      if (e.getCause() instanceof McpException refusal) {
        throw refusal;
      }
      throw new TransportException(
          "No response from "
              + Secrets.mask(uri.toString())
              + ": "
              + Fetch.describe(requireNonNullElse(e.getCause(), e)));
    } finally {
      synchronized (this) {
        inFlight--;
      }
    }
  }

  private synchronized Fetcher lease(URI uri) {
    Fetcher fetcher =
        byOrigin.computeIfAbsent(
            uri.getScheme() + uri.getRawAuthority(),
            unused -> new Fetcher(transport.elsewhere(uri), Limits.DEFAULT, () -> () -> {}));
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
