package dev.chela.mcp.server;

import dev.chela.mcp.protocol.AccessException;
import dev.chela.mcp.protocol.Caller;
import dev.chela.mcp.protocol.Cancellation;
import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.Registration;
import dev.chela.mcp.protocol.Revision;
import dev.chela.mcp.protocol.RpcException;
import dev.chela.mcp.protocol.Store;
import dev.chela.mcp.protocol.StoreException;
import dev.chela.mcp.protocol.internal.messages.Meta;
import dev.chela.mcp.protocol.internal.threads.Sweeper;
import dev.chela.mcp.protocol.internal.threads.Threads;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** The tasks extension: starts tasks, and answers requests about them from the store. */
final class Tasks {
  /** Names in a task's record that are not part of the task on the wire. */
  static final String OWNER = "owner";

  static final String SCOPES = "scopes";
  static final String FORMAT = "format";

  private static final long MAX_POLL_MILLIS = 2000;

  final Engine engine;
  private final Store store;
  private final Map<String, RunningTask> running = new ConcurrentHashMap<>();

  /** Tasks that this process has started and whose records have not expired. */
  private final AtomicInteger kept = new AtomicInteger();

  /** What keeps a graceful stop waiting until a finished task's client has had its result. */
  private final Map<String, Registration> unfetched = new ConcurrentHashMap<>();

  private final TaskRecords records;

  Tasks(Engine engine) {
    this.engine = engine;
    store = engine.settings.store;
    records = new TaskRecords(engine, id -> command(JsonObject.of("taskId", id)));
    store.subscribe(channel(), this::command);
  }

  static boolean isDeclared(Call call) {
    return call.revision().isStateless()
        && call.clientCapabilities().object("extensions").containsKey(Meta.TASKS);
  }

  static void requireDeclared(Call call) {
    if (!isDeclared(call)) {
      throw new RpcException(
          RpcException.MISSING_CAPABILITY,
          "This needs a client with the "
              + Meta.TASKS
              + " extension, in protocol version "
              + Revision.V2026_07_28
              + ", over stdio or Streamable HTTP.",
          JsonObject.of(
              "requiredCapabilities",
              JsonObject.of("extensions", JsonObject.of(Meta.TASKS, JsonObject.EMPTY))));
    }
  }

  /** Starts a task, and returns the result that names it. */
  JsonObject start(Call origin, Route body) {
    if (kept.incrementAndGet() > engine.settings.maxTasks) {
      kept.decrementAndGet();
      throw new RpcException(
          RpcException.OVERLOADED,
          "The server is at its limit of "
              + engine.settings.maxTasks
              + " tasks (maxTasks), and did not run this one");
    }
    try {
      RunningTask task = new RunningTask(this, origin);
      Call call = task.admit(body);
      JsonObject record = task.firstRecord();
      try {
        records.create(task.id, record);
        running.put(task.id, task);
        task.holdUpStopping();
        // A cancelled call gets no reply, so its client would never learn which task to cancel.
        origin.cancellation().onCancel(task::cancel);
      } catch (RuntimeException e) {
        // Running it as cancelled gives back its place among the calls in flight.
        var unused = call.cancel();
        throw e;
      } finally {
        Threads.execute(call);
      }
      return view(record).with("resultType", "task");
    } catch (RuntimeException e) {
      kept.decrementAndGet();
      throw e;
    }
  }

  /** Answers {@code tasks/get}, {@code tasks/update} or {@code tasks/cancel}. */
  JsonObject answer(Call call) {
    requireDeclared(call);
    String id = Params.string(call.params(), "taskId");
    JsonObject record = owned(id, call.caller());
    if (record == null) {
      throw RpcException.invalidParams(
          "There is no task " + Json.describe(id) + "; it may have expired");
    } else if (!call.caller().hasScopes(record.strings(SCOPES))) {
      throw AccessException.insufficientScope(record.strings(SCOPES));
    } else if (call.method().equals("tasks/get")) {
      JsonObject task = view(record);
      if (task.containsKey("result") || task.containsKey("error")) {
        release(id);
      }
      return task;
    }
    // The process that runs the task may be another one.
    JsonObject responses =
        call.method().equals("tasks/update")
            ? Params.object(call.params(), "inputResponses")
            : null;
    store.publish(channel(), JsonObject.of("taskId", id).withOptional("responses", responses));
    return JsonObject.EMPTY;
  }

  /** Returns a task as it is sent, or null. Someone else's looks like none at all. */
  @Nullable JsonObject find(String id, Caller caller) {
    JsonObject record = owned(id, caller);
    return record != null && caller.hasScopes(record.strings(SCOPES)) ? view(record) : null;
  }

  private @Nullable JsonObject owned(String id, Caller caller) {
    JsonObject record = records.get(id);
    return record != null && caller.name().equals(record.get(OWNER)) ? record : null;
  }

  void changed(String id, JsonObject members) {
    records.change(id, members);
  }

  /** Looks at tasks now and then, since a client that only listens would not notice a dead node. */
  void watch(List<String> ids, Cancellation until) {
    if (store.isShared() && !ids.isEmpty()) {
      Set<String> open = new HashSet<>(ids);
      new Sweeper(
              Duration.ofMillis(MAX_POLL_MILLIS),
              () -> {
                try {
                  open.removeIf(
                      id ->
                          Optional.ofNullable(records.get(id))
                              .map(TaskRecords::hasEnded)
                              .orElse(true));
                } catch (StoreException e) {
                  // The next look may do better.
                }
              },
              () -> open.isEmpty() || until.isCancelled())
          .wake();
    }
  }

  /** A client that is following the task comes within one poll; no other is waited for. */
  void holdUntilFetched(String id, Registration held) {
    unfetched.put(id, held);
    Threads.schedule(Duration.ofMillis(MAX_POLL_MILLIS + 500), () -> release(id));
  }

  private void release(String id) {
    Registration held = unfetched.remove(id);
    if (held != null) {
      held.close();
    }
  }

  void finished(String id, JsonObject members) {
    if (running.remove(id) != null) {
      Threads.schedule(engine.settings.taskRetention, kept::decrementAndGet);
      changed(id, members);
    }
  }

  private void command(JsonObject message) {
    RunningTask task = running.get(message.string("taskId", ""));
    if (task != null && message.get("responses") instanceof JsonObject responses) {
      task.respond(responses);
    } else if (task != null) {
      task.cancel();
    }
  }

  private JsonObject view(JsonObject record) {
    Instant created = Instant.parse(record.string("createdAt", ""));
    long age = Duration.between(created, Instant.now()).toMillis();
    long lastChange =
        Duration.between(created, Instant.parse(record.string("lastUpdatedAt", ""))).toMillis();
    return record
        .without(OWNER)
        .without(SCOPES)
        .without(FORMAT)
        .with(
            "ttlMs",
            (TaskRecords.hasEnded(record) ? lastChange : age)
                + engine.settings.taskRetention.toMillis())
        // A short task is seen to end soon, and a long one is not pestered.
        .with("pollIntervalMs", Math.max(20, Math.min(age / 10, MAX_POLL_MILLIS)));
  }

  private String channel() {
    return "tasks:" + engine.settings.name;
  }
}
