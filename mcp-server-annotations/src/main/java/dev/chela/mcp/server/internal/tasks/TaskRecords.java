package dev.chela.mcp.server.internal.tasks;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.RpcException;
import dev.chela.mcp.protocol.Store;
import dev.chela.mcp.protocol.StoreException;
import dev.chela.mcp.protocol.internal.threads.Sweeper;
import dev.chela.mcp.protocol.internal.threads.Threads;
import dev.chela.mcp.server.internal.calls.Settings;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Keeps tasks' records in the store. The node that runs a task writes its record, again after an
 * outage, and holds a lease meanwhile. Whoever finds the lease gone for long fails the task.
 *
 * <p>If the store can go back to a snapshot, the node also keeps its finished tasks for as long as
 * the store should, and writes them again in each new {@linkplain Store#generation generation}.
 */
final class TaskRecords {
  private static final String NODE = "node";
  private static final String GENERATION = "generation";

  /** Marks a record as final. A client may have been told so, and that has to stay true. */
  private static final String ENDED = "ended";

  private static final Duration BEAT = Duration.ofSeconds(1);
  private static final Duration LEASE = Duration.ofSeconds(5);

  /** After an outage of the store, a living node needs a moment to renew its lease. */
  private static final Duration GRACE = Duration.ofSeconds(3);

  private final String node = UUID.randomUUID().toString();
  private final Settings settings;
  private final Store store;
  private final Consumer<String> announce;
  private final Consumer<String> abandon;
  private final Sweeper heartbeat;
  private final Sweeper saver;

  /** Counts the times that the store may have lost what it was given. */
  private final AtomicInteger outages = new AtomicInteger();

  /** The tasks that run here, or whose end may have to be stored. */
  private final Map<String, Own> own = new ConcurrentHashMap<>();

  private static final class Own {
    @GuardedBy("this")
    JsonObject json;

    @GuardedBy("this")
    long savedAt;

    @GuardedBy("this")
    String savedIn = "";

    /** When its end was first stored, or null. */
    @GuardedBy("this")
    @Nullable Long endedAt;

    /** The count of outages when it was saved, or -1 if it is not. */
    @GuardedBy("this")
    int savedAfter;

    Own(JsonObject json) {
      this.json = json;
    }
  }

  /** Takes what is told of a changed task, and what stops one that another node has failed. */
  TaskRecords(Settings settings, Consumer<String> announce, Consumer<String> abandon) {
    this.settings = settings;
    this.announce = announce;
    this.abandon = abandon;
    store = settings.store;
    // Two sweepers, because saving thousands of records could delay a beat past the lease.
    heartbeat = new Sweeper(BEAT, this::beat, own::isEmpty);
    saver =
        new Sweeper(
            Collections.min(List.of(BEAT, settings.taskRetention.dividedBy(4))),
            () -> own.forEach(this::refresh),
            own::isEmpty);
  }

  /** Forgets the tasks of this node, which stops the sweepers. */
  void close() {
    own.clear();
  }

  static boolean hasEnded(JsonObject record) {
    return record.string("status", "").matches("completed|failed|cancelled");
  }

  /**
   * Stores a new task.
   *
   * @throws StoreException if that cannot be done
   */
  void create(String id, JsonObject record) {
    Own task = new Own(record.with(NODE, node));
    if (own.isEmpty()) {
      store.put(leaseKey(node), JsonObject.EMPTY, LEASE);
    }
    synchronized (task) {
      var unused = save(id, task);
    }
    own.put(id, task);
    heartbeat.wake();
    saver.wake();
  }

  /** Sets members of a task that runs here, and removes those that are null. */
  void change(String id, JsonObject members) {
    Own task = own.get(id);
    if (task == null) {
      return;
    }
    synchronized (task) {
      task.json = task.json.with("lastUpdatedAt", settings.clock.instant().toString());
      for (String name : members.keySet()) {
        task.json = task.json.withOptional(name, members.get(name));
      }
      if (task.savedAfter >= 0) {
        saveAndAnnounce(id, task);
      }
    }
  }

  /** Returns a task's record, or null. */
  @Nullable JsonObject get(String id) {
    JsonObject record = store.get(key(id));
    Own task = own.get(id);
    if (task != null
        && store.isShared()
        && (record == null || isOutdated(record))
        && refresh(id, task)) {
      record = store.get(key(id));
    }
    if (record == null) {
      return null;
    }
    String runner = record.string(NODE, node);
    // Our own record can be one that the store has brought back from a snapshot.
    if (hasEnded(record) || (runner.equals(node) ? own.containsKey(id) : mayBeAlive(runner))) {
      return record.without(NODE).without(ENDED).without(GENERATION);
    } else if (isOutdated(record)) {
      // It may well have completed after the snapshot was taken.
      return null;
    }
    String why = "The server that ran the task stopped before it had ended";
    JsonObject failed =
        record
            .without("inputRequests")
            .with("status", "failed")
            .with("statusMessage", why)
            .with("error", new RpcException(RpcException.INTERNAL_ERROR, why))
            .with("lastUpdatedAt", settings.clock.instant().toString())
            .with(ENDED, true);
    if (store.putUnless(ENDED, key(id), failed, settings.taskRetention)) {
      announce.accept(id);
    }
    return get(id);
  }

  private boolean isOutdated(JsonObject record) {
    String generation = store.generation();
    return !generation.isEmpty() && !generation.equals(record.string(GENERATION, generation));
  }

  private boolean mayBeAlive(String runner) {
    if (store.get(leaseKey(runner)) != null) {
      return true;
    }
    // "missed" says that the grace has started, and "grace" expires when it is over.
    if (store.get("missed:" + runner) == null) {
      store.put("grace:" + runner, JsonObject.EMPTY, GRACE);
      store.put("missed:" + runner, JsonObject.EMPTY, settings.taskRetention);
    }
    return store.get("grace:" + runner) != null;
  }

  private void beat() {
    try {
      if (store.renew(leaseKey(node), LEASE) == null) {
        store.put(leaseKey(node), JsonObject.EMPTY, LEASE);
        outages.incrementAndGet();
      }
      store.remove("missed:" + node);
    } catch (StoreException e) {
      outages.incrementAndGet();
    }
  }

  /** Saves a task again if that is due, and returns whether it was. */
  private boolean refresh(String id, Own task) {
    synchronized (task) {
      if (lifeLeft(task).isNegative()) {
        own.remove(id);
        return false;
      }
      boolean isDue =
          task.savedAfter < 0
              || !task.savedIn.equals(store.generation())
              || (task.endedAt == null
                  && (task.savedAfter != outages.get()
                      || System.nanoTime() - task.savedAt
                          >= Threads.nanos(settings.taskRetention) / 4));
      if (isDue) {
        saveAndAnnounce(id, task);
      }
      return isDue;
    }
  }

  @GuardedBy("task")
  private Duration lifeLeft(Own task) {
    return settings.taskRetention.minusNanos(
        task.endedAt == null ? 0 : System.nanoTime() - task.endedAt);
  }

  @GuardedBy("task")
  private void saveAndAnnounce(String id, Own task) {
    try {
      boolean isGivenUp = !save(id, task);
      if (isGivenUp || (hasEnded(task.json) && store.generation().isEmpty())) {
        own.remove(id);
      } else if (hasEnded(task.json) && task.endedAt == null) {
        task.endedAt = System.nanoTime();
      }
      if (isGivenUp) {
        Threads.execute(() -> abandon.accept(id));
      }
      announce.accept(id);
    } catch (StoreException e) {
      task.savedAfter = -1;
    }
  }

  @GuardedBy("task")
  private boolean save(String id, Own task) {
    task.savedAfter = outages.get();
    task.savedAt = System.nanoTime();
    task.savedIn = store.generation();
    return store.putUnless(
        ENDED,
        key(id),
        task.json
            .withOptional(ENDED, hasEnded(task.json) ? true : null)
            .withOptional(GENERATION, task.savedIn.isEmpty() ? null : task.savedIn),
        lifeLeft(task));
  }

  private String key(String id) {
    return "task:" + settings.name + ":" + id;
  }

  private static String leaseKey(String node) {
    return "node:" + node;
  }
}
