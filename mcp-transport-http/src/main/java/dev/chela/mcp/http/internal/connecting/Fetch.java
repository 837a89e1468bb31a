package dev.chela.mcp.http.internal.connecting;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.chela.mcp.http.internal.sse.Bytes;
import dev.chela.mcp.http.internal.sse.EventReader;
import dev.chela.mcp.http.internal.wire.Http;
import dev.chela.mcp.protocol.Credentials;
import dev.chela.mcp.protocol.HttpStatusException;
import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.JsonException;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.McpException;
import dev.chela.mcp.protocol.Registration;
import dev.chela.mcp.protocol.TransportException;
import dev.chela.mcp.protocol.internal.secrets.Secrets;
import dev.chela.mcp.protocol.internal.secrets.SentSecrets;
import dev.chela.mcp.protocol.internal.threads.Threads;
import java.io.EOFException;
import java.net.URI;
import java.net.URLDecoder;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.security.cert.CertificateException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CancellationException;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.SSLException;
import org.eclipse.jetty.client.ByteBufferRequestContent;
import org.eclipse.jetty.client.HttpResponseException;
import org.eclipse.jetty.client.Request;
import org.eclipse.jetty.client.Response;
import org.eclipse.jetty.client.Result;
import org.eclipse.jetty.http.HttpException;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpStatus;
import org.jspecify.annotations.Nullable;

/** One request of the client. It follows redirects, and reads a body or a stream of events. */
abstract class Fetch {
  private static final int MAX_REDIRECTS = 5;
  private static final int MAX_AUTHORIZATIONS = 3;
  private static final int MAX_QUOTED = 300;

  final Fetcher fetcher;

  /** Whether someone waits for this request, and so may be asked to sign in for it. */
  boolean isAwaited;

  private final String method;
  private final Map<String, String> headers;
  private final byte @Nullable [] body;
  private final List<String> tried = new ArrayList<>(0);
  private URI uri;
  private int redirects;
  private volatile @Nullable Request inFlight;
  private volatile boolean aborted;
  private volatile boolean mayBeSent = true;
  private volatile boolean isOnWire;
  private volatile @Nullable String cookie;

  /**
   * A whole response. For a stream of events it comes at the end, with no body.
   *
   * @param isStream whether events were read from it
   */
  record Reply(int status, HttpFields headers, Bytes body, boolean isStream) {}

  Fetch(
      Fetcher fetcher,
      String method,
      URI uri,
      Map<String, String> headers,
      byte @Nullable [] body) {
    this.fetcher = fetcher;
    this.method = method;
    this.uri = uri;
    this.headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    this.headers.putAll(headers);
    this.body = body;
  }

  /** Takes a successful response's headers, and returns the reader for its events, if any. */
  abstract @Nullable EventReader opened(HttpFields responseHeaders);

  abstract void completed(Reply reply);

  /** Learns that there was no response, or that it broke off or was unusable. */
  abstract void failed(McpException cause);

  final void start() {
    Credentials credentials = fetcher.target.credentials;
    if (credentials == null) {
      send();
    } else {
      offThread(() -> authorize(credentials));
    }
  }

  private void authorize(Credentials credentials) {
    String authorization = requireNonNullElse(credentials.authorization(), "");
    tried.add(authorization);
    fetcher.lastAuthorization = authorization;
    headers.compute(
        "Authorization",
        (name, old) -> authorization.isEmpty() ? null : Target.checkedHeader(name, authorization));
    send();
  }

  private void recover(Credentials credentials, Reply reply) {
    String challenge = String.join(", ", reply.headers.getValuesList(HttpHeader.WWW_AUTHENTICATE));
    boolean again;
    try (Registration ignored = fetcher.pauseTimeouts.get()) {
      again =
          credentials.refused(
              new Credentials.Refusal(reply.status, challenge, List.copyOf(tried), isAwaited));
    }
    if (again) {
      authorize(credentials);
    } else {
      completed(reply);
    }
  }

  /** Runs a step on a worker, since credentials may block on a server or on the user. */
  private void offThread(Runnable step) {
    Threads.execute(
        () -> {
          try {
            step.run();
          } catch (RuntimeException e) {
            failed(
                e instanceof McpException known
                    ? known
                    : new McpException("The credentials failed with " + e.getClass().getName(), e));
          }
        });
  }

  private void send() {
    if (!mayBeSent) {
      failed(new McpException("The request was cancelled"));
      return;
    }
    Request request = fetcher.newRequest(uri).method(method).idleTimeout(0, TimeUnit.SECONDS);
    cookie = fetcher.cookies.header(fetcher.withHost(uri), headers);
    request.headers(
        fields -> {
          headers.forEach(fields::put);
          fields.put(HttpHeader.COOKIE, cookie);
        });
    isOnWire = false;
    request.onRequestBegin(begun -> isOnWire = true);
    if (body != null) {
      request.body(new ByteBufferRequestContent(Http.JSON, slices(body)));
    }
    inFlight = request;
    if (!aborted && !fetcher.closed) {
      request.send(new Reader());
    }
  }

  /** Closes the connection. Nothing more is reported. */
  final void abort() {
    aborted = true;
    Request request = inFlight;
    if (request != null) {
      var unused = request.abort(new CancellationException("No longer wanted"));
    }
  }

  /** Forbids sending the request, now or again. Returns whether the server may have it already. */
  final boolean sendNoMore() {
    mayBeSent = false;
    return isOnWire;
  }

  /** Notes that the response has opened a session. */
  final void sessionOpened() {
    fetcher.cookies.sessionOpened(fetcher.withHost(uri), headers);
  }

  final URI uri() {
    return uri;
  }

  /** Returns the error for a response that holds no reply. */
  final HttpStatusException refusal(Reply reply) {
    String text = reply.body.beginning();
    try {
      JsonObject json = JsonObject.parse(text);
      text =
          json.object("error")
              .string("message", json.string("error_description", json.string("message", text)));
    } catch (JsonException notJson) {
      text = text.replaceAll("<[^<>]*+>", " ");
    }
    // Some servers repeat the credential that they refuse.
    text = secrets().mask(text).replaceAll("\\s+", " ").strip();
    String quoted = text.length() > MAX_QUOTED ? text.substring(0, MAX_QUOTED) + "..." : text;
    String status = reply.status + " " + HttpStatus.getMessage(reply.status);
    return new HttpStatusException(
        reply.status,
        fetcher.target
            + " answered HTTP "
            + status
            + (reply.status < 300 ? " with no JSON-RPC reply" : "")
            + (text.isEmpty() ? "" : ": " + Secrets.mask(quoted)));
  }

  /** Returns the secrets that this request carries, in each form that a server may quote. */
  final SentSecrets secrets() {
    List<String> secrets = new ArrayList<>();
    for (String inUrl : Secrets.hiddenIn(List.of(fetcher.target.uri.toString(), uri.toString()))) {
      secrets.add(inUrl);
      secrets.add(URLDecoder.decode(inUrl.replaceAll("%(?!\\p{XDigit}{2})", "%25"), UTF_8));
    }
    headers.forEach(
        (name, value) -> {
          if (Secrets.isSecret(name, value)) {
            secrets.add(value.substring(value.lastIndexOf(' ') + 1));
          }
        });
    secrets.addAll(Cookies.values(cookie));
    return new SentSecrets(secrets);
  }

  private void finish(Reply reply) {
    Credentials credentials = fetcher.target.credentials;
    if (credentials != null
        && (reply.status == 401 || reply.status == 403)
        && tried.size() <= MAX_AUTHORIZATIONS) {
      offThread(() -> recover(credentials, reply));
      return;
    }
    String location = reply.headers.get(HttpHeader.LOCATION);
    // The other redirects turn a POST into a GET, so they are followed for neither.
    boolean keepsMethod =
        reply.status == 307
            || reply.status == 308
            || (method.equals("GET") && HttpStatus.isRedirection(reply.status));
    if (location == null || !HttpStatus.isRedirection(reply.status)) {
      completed(reply);
      return;
    }
    try {
      URI target = fetcher.resolve(uri, location, "redirects to");
      if (!keepsMethod || ++redirects > MAX_REDIRECTS) {
        throw new TransportException(
            fetcher.target
                + (keepsMethod
                    ? " redirects endlessly, to "
                    : " answered HTTP " + reply.status + ", which a POST cannot follow, to ")
                + Address.masked(target.toString()));
      }
      uri = target;
    } catch (TransportException e) {
      failed(new HttpStatusException(reply.status, String.valueOf(e.getMessage())));
      return;
    }
    send();
  }

  private McpException explain(Throwable failure, boolean responded) {
    if (failure instanceof McpException known) {
      return known;
    }
    String server =
        fetcher.target + (fetcher.proxy == null ? "" : " through the proxy " + fetcher.proxy);
    if (failure instanceof HttpResponseException tunnel && fetcher.proxy != null && !responded) {
      int status = tunnel.getResponse().getStatus();
      return new HttpStatusException(
          status,
          "No tunnel to " + server + ": HTTP " + status + " " + HttpStatus.getMessage(status));
    }
    String what =
        responded ? "The response of " + server + " broke off" : "No response from " + server;
    return new TransportException(what + ": " + describe(failure));
  }

  /** Jetty's own messages describe its connection objects, and the JDK's its classes. */
  static String describe(Throwable failure) {
    String message =
        requireNonNullElse(failure.getMessage(), failure.getClass().getSimpleName())
            .replaceAll(" on [\\w.]+@.*| for HttpDestination\\[.*", "");
    if (failure instanceof EOFException || failure instanceof ClosedChannelException) {
      return "the connection was closed";
    } else if (failure instanceof UnknownHostException) {
      return "the host name is unknown";
    } else if (failure.getCause() instanceof HttpException malformed) {
      return message + ": " + malformed.getReason();
    } else if (!(failure instanceof SSLException)) {
      return message;
    } else if (message.contains("unable to find valid certification path")) {
      return "its certificate is not trusted. Give HttpTransport.tls a context that trusts it";
    }
    return failure.getCause() instanceof CertificateException
        ? "its certificate was refused: " + message
        : "TLS failed: " + message;
  }

  private final class Reader implements Response.Listener {
    private final Bytes content = new Bytes();
    private @Nullable EventReader events;

    @Override
    public void onHeaders(Response response) {
      for (String field : response.getHeaders().getValuesList(HttpHeader.SET_COOKIE)) {
        fetcher.cookies.keep(fetcher.withHost(uri), headers, field);
      }
      if (HttpStatus.isSuccess(response.getStatus())) {
        String encoding = response.getHeaders().get(HttpHeader.CONTENT_ENCODING);
        if (encoding != null && encoding.matches("(?i)br|zstd|deflate|compress")) {
          var unused =
              response.abort(
                  new McpException(
                      "%s answered in the Content-Encoding %s, but only gzip can be read"
                          .formatted(fetcher.target, Json.describe(encoding))));
          return;
        }
        EventReader reader = opened(response.getHeaders());
        String type = requireNonNullElse(response.getHeaders().get(HttpHeader.CONTENT_TYPE), "");
        events = type.regionMatches(true, 0, Http.EVENTS, 0, Http.EVENTS.length()) ? reader : null;
      }
    }

    @Override
    public void onContent(Response response, ByteBuffer bytes) {
      try {
        if (events != null) {
          events.read(bytes);
        } else {
          content.append(bytes, bytes.remaining(), fetcher.limits);
        }
      } catch (McpException e) {
        var unused = response.abort(e);
      }
    }

    @Override
    public void onComplete(Result result) {
      Response response = result.getResponse();
      // A server may refuse a request, and close, before all of it has been sent.
      Throwable failure = result.getResponseFailure();
      if (aborted || fetcher.closed) {
        return;
      } else if (failure != null) {
        failed(explain(failure, response.getStatus() != 0));
      } else {
        finish(new Reply(response.getStatus(), response.getHeaders(), content, events != null));
      }
    }
  }

  /** See {@link Http#MAX_WRITE}. */
  private static ByteBuffer[] slices(byte[] bytes) {
    int size = Http.MAX_WRITE;
    ByteBuffer[] slices = new ByteBuffer[(bytes.length + size - 1) / size];
    Arrays.setAll(
        slices, i -> ByteBuffer.wrap(bytes, i * size, Math.min(size, bytes.length - i * size)));
    return slices;
  }
}
