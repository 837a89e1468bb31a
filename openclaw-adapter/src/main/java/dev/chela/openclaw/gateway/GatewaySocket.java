package dev.chela.openclaw.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.chela.mcp.protocol.JsonException;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.internal.threads.Threads;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import org.eclipse.jetty.websocket.api.Callback;
import org.eclipse.jetty.websocket.api.Session;
import org.eclipse.jetty.websocket.client.WebSocketClient;
import org.jspecify.annotations.Nullable;

/** One connection to a Gateway: its requests in flight, and its events in order. */
public final class GatewaySocket implements AutoCloseable {
  private static final Duration HANDSHAKE_LIMIT = Duration.ofSeconds(15);
  private static final Duration REQUEST_LIMIT = Duration.ofMinutes(3);

  /** Short, so that a repeated send still falls within the life of its idempotency key. */
  private static final long BUSY_LIMIT_MILLIS = 30_000;

  private static final long FIRST_BUSY_PAUSE_MILLIS = 50;
  private static final int MAX_UNREAD_EVENTS = 10_000;
  private static final long MAX_UNREAD_CHARS = 64 << 20;
  private static final Unread END = new Unread(JsonObject.EMPTY, 0);

  private record Unread(JsonObject frame, int chars) {}

  private final Map<String, CompletableFuture<JsonObject>> pending = new ConcurrentHashMap<>();
  private final BlockingQueue<Unread> events = new LinkedBlockingQueue<>();
  private final AtomicLong unreadChars = new AtomicLong();
  private final AtomicLong ids = new AtomicLong();
  private final CompletableFuture<String> ended = new CompletableFuture<>();

  /** Jetty wants one send at a time, and would buffer the others without a limit. */
  private final Semaphore turnToSend = new Semaphore(1, true);

  private volatile @Nullable Session session;
  private JsonObject hello = JsonObject.EMPTY;
  private long clockOffset;

  GatewaySocket() {}

  /** Connects and signs in. The caller closes this socket if that fails. */
  void open(
      WebSocketClient client,
      GatewayAddress address,
      DeviceKey device,
      List<String> scopes,
      String version) {
    try {
      var unused =
          client
              .connect(new Frames(), address.url())
              .whenComplete(
                  (open, failure) -> {
                    if (failure != null) {
                      end(describe(failure));
                    }
                  });
    } catch (IOException e) {
      end(describe(e));
    }
    JsonObject challenge = nextEvent(HANDSHAKE_LIMIT).object("payload");
    clockOffset =
        requireNonNullElse(challenge.number("ts"), 0).longValue() - System.nanoTime() / 1_000_000;
    hello =
        (JsonObject)
            call(
                "connect",
                Handshake.params(challenge, address, device, scopes, version),
                HANDSHAKE_LIMIT);
    if (!hello.object("auth").strings("scopes").containsAll(scopes)
        && !hello.object("auth").strings("scopes").contains("operator.admin")) {
      throw new GatewayException(
          "It granted " + hello.object("auth").strings("scopes") + ", and not " + scopes);
    }
  }

  /** Returns the time by the Gateway's clock, in milliseconds. */
  public long now() {
    return clockOffset + System.nanoTime() / 1_000_000;
  }

  /** Returns whether both reach one Gateway process, which has not restarted in between. */
  public boolean isSameProcess(GatewaySocket other) {
    String boot = hello.object("server").string("bootId");
    return boot != null && boot.equals(other.hello.object("server").get("bootId"));
  }

  /** Returns whether the Gateway has a method. */
  public boolean offers(String method) {
    return hello.object("features").strings("methods").contains(method);
  }

  /** Returns whether the connection still stands. */
  public boolean isOpen() {
    return !ended.isDone();
  }

  /**
   * Sends a request whose answer is an object, and repeats it for a while if the Gateway is too
   * busy to start on it.
   *
   * @throws GatewayException if it is refused or not answered
   */
  public JsonObject request(String method, JsonObject params) {
    return callPatiently(method, params) instanceof JsonObject answer ? answer : JsonObject.EMPTY;
  }

  /** Like {@link #request}, for a method that takes nothing and answers with an array. */
  public List<JsonObject> list(String method) {
    return JsonObject.of("items", callPatiently(method, JsonObject.EMPTY))
        .objects("items", item -> item);
  }

  @Override
  public void close() {
    end("The connection was closed");
  }

  /** Waits for an event. A Gateway that misses two of its heartbeats is taken to be gone. */
  JsonObject nextEvent() {
    long tick =
        requireNonNullElse(hello.object("policy").number("tickIntervalMs"), 30_000).longValue();
    return nextEvent(Duration.ofMillis(tick * 5 / 2));
  }

  /** Returns whether every event that has come has been taken. */
  boolean isDrained() {
    return events.isEmpty();
  }

  private JsonObject nextEvent(Duration limit) {
    try {
      Unread event = events.poll(limit.toMillis(), TimeUnit.MILLISECONDS);
      if (event == null) {
        end("It was silent for " + Threads.describe(limit));
      }
      if (event == null || event.equals(END)) {
        throw new GatewayException(ended.join());
      }
      unreadChars.addAndGet(-event.chars);
      return event.frame;
    } catch (InterruptedException e) {
      throw Threads.interrupted("Waiting for the Gateway");
    }
  }

  private Object callPatiently(String method, JsonObject params) {
    long start = now();
    for (long backoff = FIRST_BUSY_PAUSE_MILLIS; ; backoff *= 2) {
      try {
        return call(method, params, REQUEST_LIMIT);
      } catch (GatewayException.Busy busy) {
        long pause = Math.max(backoff, busy.pauseMillis);
        if (pause > BUSY_LIMIT_MILLIS - (now() - start)) {
          throw busy;
        }
        try {
          Thread.sleep(pause);
        } catch (InterruptedException e) {
          throw Threads.interrupted(method);
        }
      }
    }
  }

  private Object call(String method, JsonObject params, Duration limit) {
    String id = String.valueOf(ids.incrementAndGet());
    CompletableFuture<JsonObject> response = new CompletableFuture<>();
    pending.put(id, response);
    try {
      String frame =
          JsonObject.of("type", "req", "id", id, "method", method, "params", params).toString();
      long room =
          requireNonNullElse(hello.object("policy").number("maxPayload"), Integer.MAX_VALUE)
              .longValue();
      if (ended.isDone()) {
        throw new GatewayException(ended.join());
      } else if (frame.length() > room / 3 && frame.getBytes(UTF_8).length > room) {
        throw new GatewayException("The Gateway takes at most " + room + " bytes in a request");
      }
      long deadline = System.nanoTime() + limit.toNanos();
      send(frame, limit);
      JsonObject answer = response.get(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
      if (!answer.isTrue("ok")) {
        throw Handshake.refusal(answer.object("error"));
      }
      return requireNonNullElse(answer.get("payload"), JsonObject.EMPTY);
    } catch (ExecutionException e) {
      throw new GatewayException.Unanswered(
          "The Gateway did not answer " + method + ". " + ended.join());
    } catch (TimeoutException e) {
      throw new GatewayException.Unanswered(
          "The Gateway did not answer " + method + " in " + Threads.describe(limit));
    } catch (InterruptedException e) {
      throw Threads.interrupted(method);
    } finally {
      pending.remove(id);
    }
  }

  private void send(String frame, Duration limit) throws InterruptedException, TimeoutException {
    if (!turnToSend.tryAcquire(limit.toNanos(), TimeUnit.NANOSECONDS)) {
      throw new TimeoutException();
    }
    requireNonNull(session)
        .sendText(frame, Callback.from(turnToSend::release, failure -> end(describe(failure))));
  }

  /** Ends the connection. The first reason given is the one that callers hear. */
  void end(String reason) {
    if (ended.complete(reason)) {
      events.add(END);
      pending.values().forEach(response -> response.completeExceptionally(new IOException(reason)));
    }
    Session open = session;
    if (open != null) {
      open.disconnect();
    }
    // Each queued send then fails and calls this again, which releases every waiting sender.
    turnToSend.release();
  }

  private static String describe(Throwable failure) {
    Throwable cause = failure;
    while (cause.getCause() != null) {
      cause = cause.getCause();
    }
    return requireNonNullElse(cause.getMessage(), "The connection was lost");
  }

  /** Public only because Jetty calls it through method handles. */
  public final class Frames implements Session.Listener.AutoDemanding {

    private Frames() {}

    @Override
    public void onWebSocketOpen(Session opened) {
      session = opened;
      if (ended.isDone()) {
        opened.disconnect();
      }
    }

    @Override
    public void onWebSocketText(String text) {
      JsonObject frame;
      try {
        frame = JsonObject.parse(text);
      } catch (JsonException e) {
        end("It sent what is not a Gateway's frame");
        return;
      }
      CompletableFuture<JsonObject> response =
          "res".equals(frame.get("type")) ? pending.get(frame.string("id", "")) : null;
      if (response != null) {
        response.complete(frame);
      } else if (events.size() >= MAX_UNREAD_EVENTS) {
        end("It sent " + MAX_UNREAD_EVENTS + " events that are still unread");
      } else if (unreadChars.get() >= MAX_UNREAD_CHARS) {
        end("It sent " + MAX_UNREAD_CHARS + " characters of events that are still unread");
      } else if ("event".equals(frame.get("type"))) {
        unreadChars.addAndGet(text.length());
        events.add(new Unread(frame, text.length()));
      }
    }

    @Override
    public void onWebSocketClose(int status, @Nullable String reason, Callback done) {
      done.succeed();
      end(
          "It closed the connection ("
              + (status + " " + requireNonNullElse(reason, "")).strip()
              + ")");
    }

    @Override
    public void onWebSocketError(Throwable failure) {
      end(describe(failure));
    }
  }
}
