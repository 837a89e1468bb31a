package dev.chela.openclaw.gateway;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.chela.cli.ChelaException;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.internal.logging.Log;
import dev.chela.mcp.protocol.internal.threads.Threads;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import javax.net.ssl.SSLPeerUnverifiedException;
import javax.net.ssl.SSLSession;
import org.eclipse.jetty.client.HttpClient;
import org.eclipse.jetty.util.component.LifeCycle;
import org.eclipse.jetty.util.ssl.SslContextFactory;
import org.eclipse.jetty.util.thread.QueuedThreadPool;
import org.eclipse.jetty.websocket.client.WebSocketClient;
import org.jspecify.annotations.Nullable;

/** Keeps a connection to an OpenClaw Gateway, through its outages and restarts. */
public final class Gateway implements AutoCloseable {
  private static final long FIRST_PAUSE_MILLIS = 250;
  private static final long LONGEST_PAUSE_MILLIS = 5_000;

  private static final long CONNECT_LIMIT_MILLIS = 20_000;

  /** A Gateway locks out an address after ten wrong secrets in a minute. */
  private static final long NANOS_BETWEEN_SECRETS = TimeUnit.SECONDS.toNanos(10);

  private static final int MAX_FRAME_BYTES = 64 << 20;

  /** Is told what happens, one thing at a time. If it throws, the connection is made afresh. */
  public interface Listener {
    /** Takes a new connection, before any of its events. */
    void connected(GatewaySocket socket);

    /** Takes an event; {@code isLatest} says that no other is waiting. */
    void event(GatewaySocket socket, String name, JsonObject payload, boolean isLatest);
  }

  private final Supplier<GatewayAddress> addresses;
  private final Path keyFolder;
  private final List<String> scopes;
  private final String version;

  @GuardedBy("this")
  private @Nullable Thread connector;

  @GuardedBy("this")
  private @Nullable GatewaySocket current;

  @GuardedBy("this")
  private String outage = "The Gateway has not answered yet.";

  @GuardedBy("this")
  private boolean isTrying = true;

  @GuardedBy("this")
  private @Nullable RuntimeException failure;

  @GuardedBy("this")
  private long nextSecretAt = System.nanoTime();

  @GuardedBy("this")
  private boolean hasFailed;

  /**
   * Makes a client that has not yet connected.
   *
   * @param addresses is asked before each attempt, so that a new token needs no restart
   * @param keyFolder where the device key is kept
   */
  public Gateway(
      Supplier<GatewayAddress> addresses, Path keyFolder, List<String> scopes, String version) {
    this.addresses = addresses;
    this.keyFolder = keyFolder;
    this.scopes = List.copyOf(scopes);
    this.version = version;
  }

  /** Starts connecting, and goes on trying until it is closed or its secret is refused. */
  public synchronized void start(Listener listener) {
    connector = Threads.start("chela-gateway", () -> stayConnected(listener));
  }

  /**
   * Returns the connection. If there is none, tries once more first, and waits for a Gateway that
   * is starting.
   *
   * @throws GatewayException saying why there is none
   */
  public synchronized GatewaySocket socket() {
    long deadline = deadline(1_000);
    while (current != null && !current.isOpen() && waitUntil(deadline)) {}
    deadline = deadline(CONNECT_LIMIT_MILLIS);
    boolean wasTrying = isTrying;
    awaitAttempt(deadline);
    // The Gateway may have started after that attempt began, so make one more.
    if (wasTrying && !(failure instanceof GatewayException.BadSecret)) {
      awaitAttempt(deadline);
    }
    if (current == null) {
      throw new GatewayException(outage);
    }
    return current;
  }

  @GuardedBy("this")
  private void awaitAttempt(long deadline) {
    if (failure instanceof GatewayException.BadSecret) {
      retryRefusedSecret();
    } else if (current == null && !isAboutToOpen()) {
      isTrying = true;
      notifyAll();
    }
    while ((isTrying || isAboutToOpen()) && waitUntil(deadline)) {}
  }

  /** Starts one more attempt if the secret was refused, unless that was done a moment ago. */
  public synchronized void retryRefusedSecret() {
    if (failure instanceof GatewayException.BadSecret
        && !isTrying
        && System.nanoTime() - nextSecretAt >= 0) {
      nextSecretAt = System.nanoTime() + NANOS_BETWEEN_SECRETS;
      isTrying = true;
      notifyAll();
    }
  }

  /** Waits for a connection to follow one that was lost, and returns null if none comes. */
  public synchronized @Nullable GatewaySocket successor(GatewaySocket lost, Duration timeout) {
    long deadline = deadline(timeout.toMillis());
    while ((current == null || current.equals(lost)) && waitUntil(deadline)) {}
    return lost.equals(current) ? null : current;
  }

  /** Returns why there is no connection, or null if there is one or the first try is under way. */
  public synchronized @Nullable String outage() {
    return current == null && hasFailed ? outage : null;
  }

  @Override
  public synchronized void close() {
    if (connector != null) {
      connector.interrupt();
    }
  }

  @GuardedBy("this")
  private boolean isAboutToOpen() {
    return failure instanceof GatewayException.Busy busy && busy.pauseMillis < CONNECT_LIMIT_MILLIS;
  }

  @GuardedBy("this")
  private long pauseAfterFailure(long usual) {
    if (failure instanceof GatewayException.Busy busy) {
      return Math.max(FIRST_PAUSE_MILLIS, busy.pauseMillis);
    }
    return failure instanceof GatewayException.BadSecret ? Long.MAX_VALUE : usual;
  }

  private void stayConnected(Listener listener) {
    try {
      for (long pause = FIRST_PAUSE_MILLIS; ; pause = Math.min(pause * 2, LONGEST_PAUSE_MILLIS)) {
        long start = System.nanoTime();
        attempt(listener);
        boolean lasted =
            System.nanoTime() - start > TimeUnit.MILLISECONDS.toNanos(LONGEST_PAUSE_MILLIS);
        pause = lasted ? FIRST_PAUSE_MILLIS : pause;
        synchronized (this) {
          long deadline = deadline(pauseAfterFailure(pause));
          while (!isTrying && waitUntil(deadline)) {}
          isTrying = true;
        }
      }
    } catch (CancellationException closed) {
      changed(null, "The connection to the Gateway has been closed.", null);
    }
  }

  private void attempt(Listener listener) {
    String where = "";
    WebSocketClient client = null;
    try (GatewaySocket socket = new GatewaySocket()) {
      GatewayAddress address = addresses.get();
      where = " at " + address;
      client = client(address, socket);
      socket.open(client, address, DeviceKey.in(keyFolder), scopes, version);
      var unused = socket.request("sessions.subscribe", JsonObject.EMPTY);
      changed(socket, "", null);
      listener.connected(socket);
      while (true) {
        JsonObject frame = socket.nextEvent();
        listener.event(
            socket, frame.string("event", ""), frame.object("payload"), socket.isDrained());
      }
    } catch (CancellationException closed) {
      throw closed;
    } catch (RuntimeException e) {
      boolean isExplained = e instanceof ChelaException || e instanceof GatewayException;
      if (!isExplained) {
        Log.error("The connection to the Gateway failed", e);
      }
      String cause = isExplained ? String.valueOf(e.getMessage()) : e.toString();
      String advice =
          cause.startsWith("Connection refused")
              ? ". Is it running? Start it with: openclaw gateway run"
              : cause.contains("plaintext connection") ? " Try ws:// in place of wss://" : "";
      changed(null, "Not connected to the OpenClaw Gateway" + where + ". " + cause + advice, e);
    } finally {
      WebSocketClient used = client;
      Threads.execute(() -> LifeCycle.stop(used));
    }
  }

  private void changed(
      @Nullable GatewaySocket socket, String why, @Nullable RuntimeException cause) {
    boolean isNews;
    synchronized (this) {
      isNews = !why.equals(outage) && (socket == null || hasFailed);
      current = socket;
      outage = why;
      failure = cause;
      hasFailed |= socket == null;
      isTrying = false;
      notifyAll();
    }
    if (isNews) {
      Log.warn(socket == null ? why : "Connected to the OpenClaw Gateway.");
    }
  }

  private static long deadline(long millis) {
    return System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(millis);
  }

  /** Waits for a change of state. Returns false, without waiting, once the deadline has passed. */
  @GuardedBy("this")
  private boolean waitUntil(long deadline) {
    long nanos = deadline - System.nanoTime();
    try {
      TimeUnit.NANOSECONDS.timedWait(this, nanos);
      return nanos > 0;
    } catch (InterruptedException e) {
      throw Threads.interrupted("Waiting for the Gateway");
    }
  }

  private static WebSocketClient client(GatewayAddress address, GatewaySocket socket) {
    HttpClient http = new HttpClient();
    QueuedThreadPool threads = new QueuedThreadPool(16, 2);
    threads.setDaemon(true);
    http.setExecutor(threads);
    // The secret is for this address alone.
    http.setFollowRedirects(false);
    String pin = address.fingerprint();
    if (pin != null) {
      SslContextFactory.Client tls = new SslContextFactory.Client(true);
      tls.setHostnameVerifier((host, session) -> isPinned(session, pin, socket));
      http.setSslContextFactory(tls);
    }
    WebSocketClient client = new WebSocketClient(http);
    client.setIdleTimeout(Duration.ZERO);
    client.setMaxTextMessageSize(MAX_FRAME_BYTES);
    LifeCycle.start(client);
    return client;
  }

  private static boolean isPinned(SSLSession session, String pin, GatewaySocket socket) {
    try {
      String found = DeviceKey.sha256(session.getPeerCertificates()[0].getEncoded());
      if (!found.equals(pin)) {
        // Said here, since Jetty may report only that the connection closed.
        socket.end(
            "Its certificate has the fingerprint " + found + ", which is not the pinned one");
      }
      return found.equals(pin);
    } catch (GeneralSecurityException | SSLPeerUnverifiedException e) {
      return false;
    }
  }
}
