package dev.chela.openclaw.gateway;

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
import java.util.function.BooleanSupplier;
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

  // This object's lock guards the rest.
  private @Nullable Thread keeper;
  private @Nullable GatewaySocket current;
  private String outage = "The Gateway has not answered yet.";
  private boolean isTrying = true;
  private @Nullable RuntimeException failure;
  private long nextSecretAt = System.nanoTime();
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
    keeper = Threads.start("chela-gateway", () -> keep(listener));
  }

  /**
   * Returns the connection. If there is none, tries once more first, and waits for a Gateway that
   * is starting.
   *
   * @throws GatewayException saying why there is none
   */
  public synchronized GatewaySocket socket() {
    await(() -> current == null || current.isOpen(), 1_000);
    long start = System.nanoTime();
    boolean wasTrying = isTrying;
    awaitAttempt(CONNECT_LIMIT_MILLIS);
    // An attempt that began before this call says nothing of a Gateway that has come up since.
    if (wasTrying && !(failure instanceof GatewayException.BadSecret)) {
      awaitAttempt(CONNECT_LIMIT_MILLIS - TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start));
    }
    if (current == null) {
      throw new GatewayException(outage);
    }
    return current;
  }

  private void awaitAttempt(long millis) {
    if (failure instanceof GatewayException.BadSecret) {
      retryRefusedSecret();
    } else if (current == null && !isAboutToOpen()) {
      isTrying = true;
      notifyAll();
    }
    await(() -> !isTrying && !isAboutToOpen(), millis);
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
  public synchronized @Nullable GatewaySocket successor(GatewaySocket lost, Duration patience) {
    await(() -> current != null && !current.equals(lost), patience.toMillis());
    return lost.equals(current) ? null : current;
  }

  /** Returns why there is no connection, or null if there is one or the first try is under way. */
  public synchronized @Nullable String outage() {
    return current == null && hasFailed ? outage : null;
  }

  @Override
  public synchronized void close() {
    if (keeper != null) {
      keeper.interrupt();
    }
  }

  private boolean isAboutToOpen() {
    return failure instanceof GatewayException.Busy busy && busy.pauseMillis < CONNECT_LIMIT_MILLIS;
  }

  private long pauseAfterFailure(long usual) {
    if (failure instanceof GatewayException.Busy busy) {
      return Math.max(FIRST_PAUSE_MILLIS, busy.pauseMillis);
    }
    return failure instanceof GatewayException.BadSecret ? Long.MAX_VALUE : usual;
  }

  private void keep(Listener listener) {
    try {
      for (long pause = FIRST_PAUSE_MILLIS; ; pause = Math.min(pause * 2, LONGEST_PAUSE_MILLIS)) {
        long start = System.nanoTime();
        attempt(listener);
        boolean lasted =
            System.nanoTime() - start > TimeUnit.MILLISECONDS.toNanos(LONGEST_PAUSE_MILLIS);
        pause = lasted ? FIRST_PAUSE_MILLIS : pause;
        synchronized (this) {
          await(() -> isTrying, pauseAfterFailure(pause));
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

  private void await(BooleanSupplier condition, long millis) {
    long deadline = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(millis);
    try {
      while (!condition.getAsBoolean() && deadline - System.nanoTime() > 0) {
        TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
      }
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
