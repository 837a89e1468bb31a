package dev.chela.mcp.server;

import static java.util.Objects.requireNonNullElse;

import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.RpcException;
import dev.chela.mcp.protocol.Store;
import dev.chela.mcp.protocol.StoreException;
import dev.chela.mcp.protocol.internal.Sweeper;
import dev.chela.mcp.protocol.internal.Threads;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Keeps tasks' records in the store. The node that runs a task writes its record, again after an
 * outage, and holds a lease meanwhile. Whoever finds the lease gone for long fails the task.
 */
final class TaskRecords {
  private static final String NODE = "node";
  private static final Duration BEAT = Duration.ofSeconds(1);
  private static final Duration LEASE = Duration.ofSeconds(5);

  /** After an outage of the store, a living node needs a moment to renew its lease. */
  private static final Duration GRACE = Duration.ofSeconds(3);

  private final String node = UUID.randomUUID().toString();
  private final Engine engine;
  private final Store store;
  private final Consumer<String> abandon;
  private final Sweeper heartbeat;

  /** The tasks that run here, or whose end has yet to be stored. */
  private final Map<String, Own> own = new ConcurrentHashMap<>();

  private static final class Own {
    JsonObject json;
    long savedAt;
    boolean isSaved;

    Own(JsonObject json) {
      this.json = json;
    }
  }

  /** Takes what stops a task that another node has given up for dead. */
  TaskRecords(Engine engine, Consumer<String> abandon) {
    this.engine = engine;
    this.abandon = abandon;
    store = engine.settings.store;
    heartbeat =
        new Sweeper(
            Collections.min(List.of(BEAT, engine.settings.taskRetention.dividedBy(4))),
            this::beat,
            own::isEmpty);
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
    save(id, task);
    own.put(id, task);
    heartbeat.wake();
  }

  /** Sets members of a task that runs here, and removes those that are null. */
  void change(String id, JsonObject members) {
    Own task = own.get(id);
    if (task == null) {
      return;
    }
    synchronized (task) {
      boolean wasSaved = task.isSaved;
      members
          .with("lastUpdatedAt", Instant.now().toString())
          .forEach((name, value) -> task.json = task.json.withOptional(name, value));
      task.isSaved = false;
      try {
        if (wasSaved) {
          saveAndAnnounce(id, task);
        }
      } catch (StoreException e) {
        // The next heartbeat tries again.
      }
    }
  }

  /** Returns a task's record, or null. */
  @Nullable JsonObject get(String id) {
    JsonObject record = store.get(key(id));
    if (record == null) {
      return null;
    }
    String runner = record.string(NODE, node);
    if (hasEnded(record) || runner.equals(node) || store.get(leaseKey(runner)) != null) {
      return record.without(NODE);
    }
    // The first to miss the lease leaves two marks, of which the short one times the grace.
    if (store.get("missed:" + runner) == null) {
      store.put("grace:" + runner, JsonObject.EMPTY, GRACE);
      store.put("missed:" + runner, JsonObject.EMPTY, engine.settings.taskRetention);
    }
    if (store.get("grace:" + runner) != null) {
      return record.without(NODE);
    }
    String why = "The server that ran the task stopped before it had ended";
    JsonObject failed =
        record
            .without("inputRequests")
            .withAll(
                JsonObject.of(
                    "status",
                    "failed",
                    "statusMessage",
                    why,
                    "error",
                    new RpcException(RpcException.INTERNAL_ERROR, why),
                    "lastUpdatedAt",
                    Instant.now().toString(),
                    "abandoned",
                    true));
    store.put(key(id), failed, engine.settings.taskRetention);
    engine.changes.taskChanged(id);
    return failed.without(NODE);
  }

  private void beat() {
    try {
      boolean hadLapsed = store.renew(leaseKey(node), LEASE) == null;
      store.put(leaseKey(node), JsonObject.EMPTY, LEASE);
      if (hadLapsed) {
        store.remove("missed:" + node);
      }
      own.forEach((id, task) -> refresh(id, task, hadLapsed));
    } catch (StoreException e) {
      own.values()
          .forEach(
              task -> {
                synchronized (task) {
                  task.isSaved = false;
                }
              });
    }
  }

  private void refresh(String id, Own task, boolean hadLapsed) {
    boolean isAbandoned;
    synchronized (task) {
      if (task.isSaved
          && !hadLapsed
          && System.nanoTime() - task.savedAt < Threads.nanos(engine.settings.taskRetention) / 4) {
        return;
      }
      // A client may have been told that it failed, and that has to stay true.
      isAbandoned = requireNonNullElse(store.get(key(id)), JsonObject.EMPTY).isTrue("abandoned");
      if (isAbandoned) {
        own.remove(id);
      } else {
        saveAndAnnounce(id, task);
      }
    }
    if (isAbandoned) {
      abandon.accept(id);
    }
  }

  private void saveAndAnnounce(String id, Own task) {
    save(id, task);
    if (hasEnded(task.json)) {
      own.remove(id);
    }
    engine.changes.taskChanged(id);
  }

  private void save(String id, Own task) {
    store.put(key(id), task.json, engine.settings.taskRetention);
    task.isSaved = true;
    task.savedAt = System.nanoTime();
  }

  private String key(String id) {
    return "task:" + engine.settings.name + ":" + id;
  }

  private static String leaseKey(String node) {
    return "node:" + node;
  }
}
