package dev.chela.mcp.protocol.internal.requests;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.chela.mcp.protocol.Cancellation;
import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.McpException;
import dev.chela.mcp.protocol.McpTimeoutException;
import dev.chela.mcp.protocol.Message;
import dev.chela.mcp.protocol.ProgressUpdate;
import dev.chela.mcp.protocol.Registration;
import dev.chela.mcp.protocol.RpcException;
import dev.chela.mcp.protocol.TransportException;
import dev.chela.mcp.protocol.internal.logging.Log;
import dev.chela.mcp.protocol.internal.messages.Meta;
import dev.chela.mcp.protocol.internal.threads.Threads;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Matches answers and progress to the requests that one end has sent. */
public final class PendingRequests {
  /** Progress that the caller has not yet taken. Past this, the oldest updates are dropped. */
  private static final int MAX_QUEUED_UPDATES = 10_000;

  /** How long to yield before blocking. A quick peer answers sooner than a thread wakes up. */
  private static final long QUICK_NANOS = 200_000;

  /** The time by which every timeout here runs. */
  public final PausableClock clock = new PausableClock(null);

  private final Map<Object, Pending> byId = new ConcurrentHashMap<>();

  private volatile @Nullable TransportException ended;

  /** An answer with no id, while more than one request is left that it could belong to. */
  private volatile @Nullable Unattributed unattributed;

  private record Unattributed(McpException cause, Set<Object> candidates) {}

  /** Whether the last answer came quickly. Updates race, harmlessly. */
  private boolean isPeerQuick;

  /**
   * Sends a request.
   *
   * @param id unique among the requests in flight; it is also the progress token
   * @param out takes the request, and its cancellation if it comes to that
   */
  public Pending send(Object id, String method, JsonObject params, Consumer<Message> out) {
    Pending pending = new Pending(id, method, params.string("name"), out);
    byId.put(id, pending);
    try {
      if (ended != null) {
        throw ended;
      }
      out.accept(new Message.Request(id, method, params));
    } catch (McpException e) {
      fail(id, e);
    } catch (Throwable e) {
      byId.remove(id);
      throw e;
    }
    return pending;
  }

  /** Settles the request that {@code answer} names. An answer that comes too late is dropped. */
  public void answer(Message answer) {
    if (answer instanceof Message.Result result) {
      answer(result.id(), result.result());
    } else if (answer instanceof Message.Failure failure) {
      if (failure.id() == null) {
        Log.warn("The peer refused a message: " + failure.error().getMessage());
      } else {
        answer(failure.id(), failure.error());
      }
    } else if (answer instanceof Message.Malformed bad && bad.id() != null) {
      answer(bad.id(), new MalformedReply(String.valueOf(bad.error().getMessage())));
    }
  }

  private void answer(Object id, Object outcome) {
    if (id instanceof String text && !byId.containsKey(id) && text.matches("\\d{1,9}")) {
      settle(
          Integer.valueOf(text),
          new MalformedReply(
              "Its id is " + Json.describe(text) + ", not the number that was sent"));
    }
    settle(id, outcome);
    Unattributed open = unattributed;
    if (open != null && open.candidates.remove(id)) {
      attribute(open);
    }
  }

  /**
   * Fails the request whose answer has come with no id. Of several in flight, that is the one left
   * when the others have been answered.
   */
  public void failUnidentified(McpException cause) {
    Unattributed open = new Unattributed(cause, ConcurrentHashMap.newKeySet());
    for (Pending pending : byId.values()) {
      // A subscription is in flight for as long as it lasts.
      if (!pending.method.equals("subscriptions/listen")) {
        open.candidates.add(pending.id);
      }
    }
    unattributed = open;
    attribute(open);
  }

  private void attribute(Unattributed open) {
    if (open.candidates.size() <= 1) {
      unattributed = null;
      open.candidates.forEach(id -> settle(id, open.cause));
    }
  }

  /** Fails one request, and tells the peer that its result is no longer wanted. */
  public void abandon(Object id, McpException cause) {
    Pending pending = byId.get(id);
    if (pending != null) {
      pending.abandon(cause, "was given up");
    }
  }

  /** Passes a progress notification to the request that it names. */
  public void progress(JsonObject params) {
    Object token = params.get(Meta.PROGRESS_TOKEN);
    Pending pending = token == null ? null : byId.get(token);
    if (pending != null) {
      var unused = pending.offer(params);
    }
  }

  /**
   * Stops the timeouts of the requests now in flight until the returned registration is closed. A
   * server that is waiting for our user is not late, and on a shared channel nothing tells which
   * request it is waiting in.
   */
  public Registration pauseThoseInFlight() {
    List<Registration> pauses =
        byId.values().stream().map(pending -> pending.clock.pause()).toList();
    return () -> pauses.forEach(Registration::close);
  }

  public boolean isBusy() {
    return !byId.isEmpty();
  }

  public void fail(Object id, McpException cause) {
    settle(id, cause);
  }

  /** Fails every request, and all later ones. */
  public void end(TransportException cause) {
    ended = ended == null ? cause : ended;
    for (Object id : byId.keySet()) {
      settle(id, cause);
    }
  }

  private void settle(Object id, Object outcome) {
    Pending pending = byId.remove(id);
    if (pending != null) {
      pending.settle(outcome);
    }
  }

  /** One request in flight. */
  public final class Pending {
    private final Object id;
    private final String method;
    private final long sentAt = System.nanoTime();
    private final @Nullable String target;
    private final Consumer<Message> out;
    private final PausableClock clock = new PausableClock(PendingRequests.this.clock);

    @GuardedBy("this")
    private final ArrayDeque<ProgressUpdate> updates = new ArrayDeque<>(0);

    /** The result, or what to throw. */
    private volatile @Nullable Object outcome;

    @GuardedBy("this")
    private @Nullable Runnable whenSettled;

    private Pending(Object id, String method, @Nullable String target, Consumer<Message> out) {
      this.target = target;
      this.id = id;
      this.method = method;
      this.out = out;
    }

    /**
     * Waits for the result, and cancels the request if the wait ends in any other way. The listener
     * runs on this thread, so it sees every update in order and before the result.
     *
     * @param timeout how long to wait for the result or the next progress update
     * @param ceiling how long to wait in all
     */
    public JsonObject await(
        Duration timeout,
        Duration ceiling,
        @Nullable Consumer<ProgressUpdate> listener,
        @Nullable Cancellation cancellation) {
      long start = clock.nanos();
      stayAwakeBriefly();
      try (Registration ignored =
          cancellation == null ? null : cancellation.onCancel(() -> cancel("was cancelled"))) {
        while (true) {
          long left = Threads.nanos(ceiling) - (clock.nanos() - start);
          Object event = next(Math.min(left, Threads.nanos(timeout)));
          if (event == null) {
            String cause =
                "got no answer within "
                    + Threads.describe(left < Threads.nanos(timeout) ? ceiling : timeout);
            abandon(new McpTimeoutException(label() + " " + cause), cause);
          } else if (!(event instanceof ProgressUpdate update)) {
            return resultOrThrow(event);
          } else if (listener != null) {
            listener.accept(update);
          }
        }
      } catch (InterruptedException e) {
        cancel("was interrupted");
        throw Threads.interrupted(label());
      } catch (Throwable e) {
        cancel("was given up");
        throw e;
      }
    }

    /** Waits for the result, but leaves the request in flight and returns null if none comes. */
    public @Nullable JsonObject poll(Duration timeout) {
      try {
        Object event = next(Threads.nanos(timeout));
        return event == null || event instanceof ProgressUpdate ? null : resultOrThrow(event);
      } catch (InterruptedException e) {
        throw Threads.interrupted(label());
      }
    }

    /** Runs a prompt action once the request has ended in any way. */
    public void whenSettled(Runnable action) {
      synchronized (this) {
        if (outcome == null) {
          whenSettled = action;
          return;
        }
      }
      action.run();
    }

    /** Stops expecting an answer, without telling the peer. */
    public void forget() {
      byId.remove(id, this);
    }

    /** Tells the peer that the result is no longer wanted, unless it has come. */
    public void cancel(String cause) {
      abandon(new CancellationException(label() + " " + cause), cause);
    }

    // Yields rather than spins, so that a peer on the same core can run.
    @SuppressWarnings("ThreadPriorityCheck")
    private void stayAwakeBriefly() {
      while (isPeerQuick && outcome == null && System.nanoTime() - sentAt < QUICK_NANOS) {
        Thread.yield();
      }
    }

    private String label() {
      return target == null ? method : method + " " + Json.describe(target);
    }

    private void abandon(RuntimeException failure, String cause) {
      if (!byId.remove(id, this)) {
        return;
      }
      try {
        out.accept(
            new Message.Notification(
                "notifications/cancelled",
                JsonObject.of("requestId", id, "reason", "The request " + cause)));
      } catch (McpException e) {
        // The connection has gone, and the request with it.
      } finally {
        settle(failure);
      }
    }

    private synchronized @Nullable Object next(long nanos) throws InterruptedException {
      long deadline = clock.nanos() + nanos;
      for (long left = nanos; outcome == null; left = deadline - clock.nanos()) {
        if (left <= 0) {
          return null;
        } else if (!updates.isEmpty()) {
          break;
        }
        TimeUnit.NANOSECONDS.timedWait(this, Math.max(left, 1_000_000));
      }
      return updates.isEmpty() ? outcome : updates.poll();
    }

    /** Hands a progress update to the caller. Returns false if the request has ended. */
    public synchronized boolean offer(JsonObject update) {
      if (outcome != null) {
        return false;
      } else if (updates.size() == MAX_QUEUED_UPDATES) {
        updates.poll();
      }
      updates.add(new ProgressUpdate(update));
      notifyAll();
      return true;
    }

    private void settle(Object result) {
      isPeerQuick = System.nanoTime() - sentAt < QUICK_NANOS;
      Runnable action;
      synchronized (this) {
        outcome = result;
        action = whenSettled;
        notifyAll();
      }
      if (action != null) {
        action.run();
      }
    }

    private static JsonObject resultOrThrow(Object outcome) {
      if (outcome instanceof JsonObject result) {
        return result;
      } else if (outcome instanceof RpcException error) {
        // Made again here, so that the stack trace shows the caller.
        throw new PeerError(error.json());
      }
      throw (RuntimeException) outcome;
    }
  }
}
