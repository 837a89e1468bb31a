package dev.chela.mcp.http.internal.serving;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.chela.mcp.protocol.Limits;
import dev.chela.mcp.protocol.internal.threads.Threads;
import jakarta.servlet.AsyncContext;
import jakarta.servlet.AsyncEvent;
import jakarta.servlet.AsyncListener;
import jakarta.servlet.ReadListener;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletRequestWrapper;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A call that a servlet container carries. What it needs of the request is copied at once, since
 * the container reuses that object. It uses blocking I/O, which every filter's wrappers support.
 */
public final class ServletCall extends HttpCall implements AsyncListener, ReadListener {
  /** How long to wait for a container that does not tell when the filters have returned. */
  private static final long FILTER_WAIT_MILLIS = 500;

  private final HttpServletRequest request;
  private final HttpServletResponse response;
  private final AsyncContext async;
  private final Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  /** Held while writing, so that the response is not completed, and reused, under a writer. */
  private final Object output = new Object();

  @GuardedBy("output")
  private boolean written;

  /**
   * Opens when the filters have returned. Until then they may use the response, which is not safe
   * for two threads: Spring Security, for one, adds its headers on the way out.
   */
  private final CountDownLatch filtersReturned = new CountDownLatch(1);

  private final Map<String, String> responseHeaders = new LinkedHashMap<>();
  private int status;

  /** The container's thread, for as long as it is in the servlet. */
  private volatile @Nullable Thread serving = Thread.currentThread();

  public ServletCall(HttpServletRequest request, HttpServletResponse response) {
    super(
        request.getMethod(),
        request.getRequestURI(),
        request.getQueryString(),
        request.getServerName());
    this.request = request;
    this.response = response;
    for (String name : Collections.list(request.getHeaderNames())) {
      headers.put(name, String.join(", ", Collections.list(request.getHeaders(name))));
    }
    caller = callerOf(request.getUserPrincipal());
    // Once leaveServlet has set its listener, a blocking read would fail.
    isBlocking = true;
    hidesDisconnects = true;
    async = request.startAsync(request, response);
    async.setTimeout(0);
    async.addListener(this);
  }

  /**
   * Called as the container's thread leaves the servlet. The Servlet API has no event for the end
   * of the filter chain, but a read listener is first called only after it.
   */
  public void leaveServlet() {
    serving = null;
    if (hasEnded()) {
      return;
    }
    ServletRequest own = request;
    while (own instanceof ServletRequestWrapper wrapper) {
      own = wrapper.getRequest();
    }
    try {
      own.getInputStream().setReadListener(this);
    } catch (IOException | RuntimeException e) {
      // A filter has taken the body in its own way.
      filtersReturned.countDown();
    }
  }

  @Override
  public void onDataAvailable() {
    filtersReturned.countDown();
  }

  @Override
  public void onAllDataRead() {
    filtersReturned.countDown();
  }

  @Override
  public void onError(Throwable failure) {
    filtersReturned.countDown();
  }

  @Override
  @Nullable String header(String name) {
    return headers.get(name);
  }

  @Override
  Map<String, String> headers() {
    return Collections.unmodifiableMap(headers);
  }

  @Override
  void readBody(Limits limits, Consumer<byte[]> next) {
    int max = limits.maxMessageBytes();
    try {
      byte[] body =
          request.getContentLengthLong() > max
              ? null
              : request.getInputStream().readNBytes(max + 1);
      if (body == null || body.length > max) {
        refuseOversized(limits);
      } else {
        next.accept(body);
      }
    } catch (IOException e) {
      refuseUnreadable();
    }
  }

  @Override
  protected void putHeader(String name, String value) {
    responseHeaders.put(name, value);
  }

  @Override
  protected void setStatus(int status) {
    this.status = status;
  }

  @Override
  protected void writeBytes(byte[] bytes, boolean last, Consumer<Boolean> done) {
    if (Thread.currentThread() == serving && last) {
      // A refusal, which the filters then see as any servlet's response.
      done.accept(writeNow(bytes, true));
    } else {
      Threads.execute(() -> done.accept(awaitFilters() && writeNow(bytes, last)));
    }
  }

  private boolean awaitFilters() {
    try {
      if (!filtersReturned.await(FILTER_WAIT_MILLIS, TimeUnit.MILLISECONDS)) {
        filtersReturned.countDown();
      }
      return true;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    }
  }

  private boolean writeNow(byte[] bytes, boolean last) {
    synchronized (output) {
      if (hasEnded()) {
        return false;
      }
      try {
        if (!written) {
          response.setStatus(status);
          responseHeaders.forEach(response::setHeader);
          if (last) {
            response.setContentLength(bytes.length);
          }
        }
        written = true;
        response.getOutputStream().write(bytes);
        response.flushBuffer();
        return true;
      } catch (IOException | RuntimeException e) {
        return false;
      }
    }
  }

  @Override
  protected void complete(boolean whole) {
    if (whole) {
      completeNow();
    } else {
      // A write may be stuck on a client that has stopped reading.
      Threads.execute(this::completeNow);
    }
  }

  private void completeNow() {
    synchronized (output) {
      try {
        if (!written) {
          response.setStatus(503);
        }
        async.complete();
      } catch (RuntimeException e) {
        // The container has already ended the request.
      }
    }
  }

  @Override
  protected boolean isConnectionClosed() {
    return false;
  }

  @Override
  public void onError(AsyncEvent event) {
    abort();
    completeNow();
  }

  @Override
  public void onTimeout(AsyncEvent event) {
    onError(event);
  }

  @Override
  public void onComplete(AsyncEvent event) {
    abort();
  }

  @Override
  public void onStartAsync(AsyncEvent event) {}
}
