package dev.chela.cli.pages;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.chela.cli.ChelaException;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.McpException;
import dev.chela.mcp.protocol.internal.logging.Log;
import dev.chela.mcp.protocol.internal.threads.Threads;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.eclipse.jetty.websocket.api.Callback;
import org.eclipse.jetty.websocket.api.Session;
import org.jspecify.annotations.Nullable;

/**
 * One open page. It sends {@code {id, job, …}} and gets {@code {id, result}} or {@code {id,
 * error}}, with events in between. Public only because Jetty calls it through method handles.
 */
public final class Tab implements Session.Listener.AutoDemanding {
  private static final Set<Tab> OPEN = ConcurrentHashMap.newKeySet();

  /** Past this, a page that is not keeping up with a talkative server misses log entries. */
  private static final long MAX_UNSENT_CHARS = 16 << 20;

  private final PageBackend backend;
  private final Map<Object, FutureTask<?>> running = new ConcurrentHashMap<>();
  private final AtomicLong unsent = new AtomicLong();
  private volatile @Nullable Session session;

  @GuardedBy("this")
  private @Nullable Inspector inspector;

  @GuardedBy("this")
  private boolean closed;

  Tab(PageBackend backend) {
    this.backend = backend;
  }

  static void closeAll() {
    OPEN.forEach(Tab::close);
  }

  @Override
  public void onWebSocketOpen(Session opened) {
    session = opened;
    OPEN.add(this);
    send(JsonObject.of("event", "hello", "target", backend.onlyTarget()));
  }

  @Override
  public void onWebSocketText(String text) {
    JsonObject request = JsonObject.parse(text);
    Object id = requireNonNull(request.get("id"));
    if (!"cancel".equals(request.get("job"))) {
      FutureTask<?> job = new FutureTask<>(() -> finish(id, request), null);
      running.put(id, job);
      Threads.execute(job);
    } else {
      Optional.ofNullable(running.remove(id)).ifPresent(job -> job.cancel(true));
    }
  }

  @Override
  public void onWebSocketClose(int status, @Nullable String reason, Callback done) {
    done.succeed();
    Threads.execute(this::close);
  }

  @Override
  public void onWebSocketError(Throwable failure) {
    Log.debug(() -> "A page's connection failed: " + failure);
  }

  private void finish(Object id, JsonObject request) {
    JsonObject reply = JsonObject.of("id", id);
    try {
      send(reply.with("result", work(request, update -> send(reply.with("update", update)))));
    } catch (CancellationException e) {
      // The page has stopped waiting.
    } catch (RuntimeException e) {
      if (!(e instanceof McpException
          || e instanceof ChelaException
          || e instanceof IllegalArgumentException)) {
        Log.error("A page's request failed", e);
      }
      send(reply.with("error", requireNonNullElse(e.getMessage(), e.toString())));
    } finally {
      running.remove(id);
    }
  }

  private JsonObject work(JsonObject request, Consumer<JsonObject> updates) {
    String job = request.string("job", "");
    switch (job) {
      case "inspect" -> {
        String name = backend.onlyTarget() != null ? backend.onlyTarget() : request.string("name");
        inspect(name == null ? null : new Inspector(backend, name, this::send));
      }
      case "restart" -> inspector().restart();
      case "answer" -> inspector().answer(request.string("question", ""), request.object("answer"));
      case "request" -> {
        return inspector().request(request.string("method", ""), request.object("params"), updates);
      }
      default -> {
        return backend.run(job, request, updates);
      }
    }
    return JsonObject.EMPTY;
  }

  private void inspect(@Nullable Inspector next) {
    Inspector old;
    boolean starts;
    synchronized (this) {
      old = inspector;
      starts = !closed;
      inspector = starts ? next : null;
    }
    if (old != null) {
      old.close();
    }
    if (next != null && starts) {
      next.start();
    }
  }

  private synchronized Inspector inspector() {
    if (inspector == null) {
      throw new ChelaException("No server is open in the inspector");
    }
    return inspector;
  }

  private void close() {
    synchronized (this) {
      closed = true;
    }
    running.values().forEach(job -> job.cancel(true));
    inspect(null);
    OPEN.remove(this);
  }

  private void send(JsonObject message) {
    Session to = session;
    boolean isDispensable =
        message.containsKey("update") || message.string("event", "").matches("log|traffic");
    if (to != null && unsent.get() > 4 * MAX_UNSENT_CHARS && !isDispensable) {
      Log.warn("A page has stopped reading, so its connection is closed");
      to.disconnect();
    } else if (to != null && !(isDispensable && unsent.get() > MAX_UNSENT_CHARS)) {
      String text = message.toString();
      unsent.addAndGet(text.length());
      Runnable sent = () -> unsent.addAndGet(-text.length());
      to.sendText(text, Callback.from(sent, failure -> sent.run()));
    }
  }
}
