package dev.chela.mcp.http.internal.serving;

import static java.util.Objects.requireNonNullElse;

import dev.chela.mcp.http.internal.wire.Http;
import dev.chela.mcp.protocol.Limits;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.security.Principal;
import java.util.Arrays;
import java.util.Map;
import java.util.function.Consumer;
import org.eclipse.jetty.http.HttpField;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpVersion;
import org.eclipse.jetty.io.Connection;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.io.EndPoint;
import org.eclipse.jetty.io.EofException;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.BufferUtil;
import org.eclipse.jetty.util.Callback;
import org.eclipse.jetty.util.IteratingNestedCallback;
import org.eclipse.jetty.util.thread.Invocable;
import org.jspecify.annotations.Nullable;

/** A call that Jetty's core server carries. */
public final class JettyCall extends HttpCall {
  private final Request request;
  private final Response response;
  private final Callback callback;
  private final HttpFields fields;

  private byte[] body = NOTHING;
  private int bodyLength;

  /** Until then, a failure is left to the reader of the body, which can say what was wrong. */
  private volatile boolean hasReadBody;

  /** The start of a pipelined request, if looking for the connection's end has found one. */
  private volatile @Nullable ByteBuffer pipelined;

  public JettyCall(Request request, Response response, Callback callback) {
    super(
        request.getMethod(),
        request.getHttpURI().getPath(),
        request.getHttpURI().getQuery(),
        requireNonNullElse(request.getHttpURI().getHost(), ""));
    this.request = request;
    this.response = response;
    this.callback = callback;
    fields = request.getHeaders();
    Request.AuthenticationState user = Request.getAuthenticationState(request);
    caller = callerOf(user != null ? user.getUserPrincipal() : certified(request));
    hasReadBody = !method.equals("POST");
    request.addFailureListener(
        failure -> {
          if (hasReadBody) {
            abort();
          }
        });
    // A handler may be silent for long. A read or write that stalls still times out.
    request.addIdleTimeoutListener(timeout -> false);
  }

  private static @Nullable Principal certified(Request request) {
    EndPoint.SslSessionData tls =
        request.getConnectionMetaData().getConnection().getEndPoint().getSslSessionData();
    return tls == null || tls.peerCertificates() == null
        ? null
        : tls.peerCertificates()[0].getSubjectX500Principal();
  }

  @Override
  @Nullable String header(String name) {
    String value = null;
    for (int i = 0; i < fields.size(); i++) {
      HttpField field = fields.getField(i);
      if (field.getName().length() == name.length() && field.is(name)) {
        value = value == null ? field.getValue() : value + ", " + field.getValue();
      }
    }
    return value;
  }

  @Override
  Map<String, String> headers() {
    return Http.toMap(fields);
  }

  @Override
  void readBody(Limits limits, Consumer<byte[]> next) {
    // Before the first demand, which tells a client that expects "100 Continue" to send the body.
    if (request.getLength() > limits.maxMessageBytes()) {
      refuseOversized(limits);
      return;
    }
    while (true) {
      Content.Chunk chunk = request.read();
      if (chunk == null) {
        request.demand(
            Invocable.from(Invocable.InvocationType.NON_BLOCKING, () -> readBody(limits, next)));
        return;
      } else if (Content.Chunk.isFailure(chunk)) {
        refuseUnreadable();
        return;
      }
      boolean fits = (long) bodyLength + chunk.remaining() <= limits.maxMessageBytes();
      boolean last = chunk.isLast();
      if (fits) {
        append(chunk.getByteBuffer());
      }
      chunk.release();
      if (!fits) {
        refuseOversized(limits);
        return;
      } else if (last) {
        byte[] whole = bodyLength == body.length ? body : Arrays.copyOf(body, bodyLength);
        body = NOTHING;
        hasReadBody = true;
        next.accept(whole);
        return;
      }
    }
  }

  /** Grows with what has come, since a declared length costs its sender nothing. */
  private void append(ByteBuffer bytes) {
    int needed = bodyLength + bytes.remaining();
    if (needed > body.length) {
      long declared = request.getLength() < 0 ? Integer.MAX_VALUE - 8 : request.getLength();
      body = Arrays.copyOf(body, (int) Math.max(needed, Math.min(declared, 4L * needed)));
    }
    bytes.get(body, bodyLength, bytes.remaining());
    bodyLength = needed;
  }

  @Override
  protected void putHeader(String name, String value) {
    response.getHeaders().put(name, value);
  }

  @Override
  protected void setStatus(int status) {
    if (status >= 400) {
      // If a refused body is still coming, Jetty will close the connection, and this has it say so.
      var unused = request.consumeAvailable();
    }
    response.setStatus(status);
  }

  @Override
  protected void writeBytes(byte[] bytes, boolean last, Consumer<Boolean> done) {
    Callback written =
        Callback.from(
            Invocable.InvocationType.NON_BLOCKING,
            () -> done.accept(true),
            failure -> done.accept(false));
    if (bytes.length <= Http.MAX_WRITE) {
      response.write(last, ByteBuffer.wrap(bytes), written);
      return;
    }
    new IteratingNestedCallback(written) {
      private int sent;

      @Override
      protected Action process() {
        int from = sent;
        if (from == bytes.length) {
          return Action.SUCCEEDED;
        } else if (last && !response.isCommitted()) {
          response.getHeaders().put(HttpHeader.CONTENT_LENGTH, bytes.length);
        }
        sent += Math.min(Http.MAX_WRITE, bytes.length - from);
        response.write(
            last && sent == bytes.length, ByteBuffer.wrap(bytes, from, sent - from), this);
        return Action.SCHEDULED;
      }
    }.iterate();
  }

  @Override
  protected void complete(boolean whole) {
    if (whole && returnPipelined()) {
      callback.succeeded();
    } else {
      callback.failed(
          new Request.Handler.AbortException(new EofException("The response was broken off")));
    }
  }

  /** Puts the byte back where Jetty reads the next request from, and says whether that worked. */
  private boolean returnPipelined() {
    if (pipelined == null) {
      return true;
    } else if (request.getConnectionMetaData().getConnection()
        instanceof Connection.UpgradeTo http) {
      http.onUpgradeTo(pipelined);
      return true;
    }
    return false;
  }

  /** On HTTP/1 Jetty does not read during a request, so it would not notice a closed socket. */
  @Override
  protected boolean isConnectionClosed() {
    if (pipelined != null
        || request.getConnectionMetaData().getHttpVersion().getVersion()
            > HttpVersion.HTTP_1_1.getVersion()) {
      return false;
    }
    EndPoint socket = request.getConnectionMetaData().getConnection().getEndPoint();
    try {
      ByteBuffer next = BufferUtil.allocate(1);
      int count = socket.fill(next);
      pipelined = count > 0 ? next : null;
      return count < 0;
    } catch (IOException e) {
      return true;
    }
  }
}
