package dev.chela.mcp.server.internal.tasks;

import dev.chela.mcp.protocol.AccessException;
import dev.chela.mcp.protocol.Caller;
import dev.chela.mcp.protocol.Cancellation;
import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.Message;
import dev.chela.mcp.protocol.Registration;
import dev.chela.mcp.protocol.RpcException;
import dev.chela.mcp.protocol.Store;
import dev.chela.mcp.protocol.StoreException;
import dev.chela.mcp.protocol.internal.threads.Sweeper;
import dev.chela.mcp.protocol.internal.threads.Threads;
import dev.chela.mcp.protocol.transport.Exchange;
import dev.chela.mcp.server.internal.calls.Call;
import dev.chela.mcp.server.internal.calls.Failures;
import dev.chela.mcp.server.internal.calls.Params;
import dev.chela.mcp.server.internal.calls.Settings;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The tasks extension: starts tasks, and answers requests about them from the store. */
public final class Tasks {
  /** Names in a task's record that are not part of the task on the wire. */
  private static final String OWNER = "owner";

  private static final String SCOPES = "scopes";
  private static final String FORMAT = "format";
  private static final int FORMAT_VERSION = 1;

  private static final Duration MAX_POLL = Duration.ofSeconds(2);

  private final Settings settings;
  private final Store store;
  private final Map<String, RunningTask> running = new ConcurrentHashMap<>();

  /** Tasks that this process has started and whose records have not expired. */
  private final AtomicInteger kept = new AtomicInteger();

  /** What keeps a graceful stop waiting until a finished task's client has had its result. */
  private final Map<String, Registration> unfetched = new ConcurrentHashMap<>();

  final TaskRecords records;
  private final Registration commands;
  private volatile boolean closed;

  /** Takes what is told the id of each task that has changed. */
  public Tasks(Settings settings, Consumer<String> announce) {
    this.settings = settings;
    store = settings.store;
    records = new TaskRecords(settings, announce, id -> command(JsonObject.of("taskId", id)));
    commands = store.subscribe(channel(), this::command);
  }

  /** Fails the tasks that run here, and stops using the store. */
  public void close() {
    closed = true;
    running.values().forEach(RunningTask::fail);
    records.close();
    commands.close();
  }

  /**
   * Starts a task, and returns the result that names it.
   *
   * @param scopes what a caller needs to see the task
   * @param admit makes the call that runs the task's body
   */
  public JsonObject start(
      Call origin, List<String> scopes, BiFunction<Exchange, Message.Request, TaskCall> admit) {
    if (kept.incrementAndGet() > settings.maxTasks) {
      kept.decrementAndGet();
      throw Failures.overloaded(settings.maxTasks, "tasks (maxTasks), and did not run this one");
    }
    try {
      RunningTask task = new RunningTask(this, origin, admit);
      String now = settings.clock.instant().toString();
      JsonObject record =
          JsonObject.of(FORMAT, FORMAT_VERSION, OWNER, origin.caller().name(), SCOPES, scopes)
              .withAll(JsonObject.of("taskId", task.id, "status", "working"))
              .withAll(JsonObject.of("createdAt", now, "lastUpdatedAt", now));
      try {
        records.create(task.id, record);
        running.put(task.id, task);
        task.holdUpStopping(origin.exchange());
        // A cancelled call gets no reply, so its client would never learn which task to cancel.
        origin.cancellation().onCancel(task::cancel);
        if (closed) {
          task.fail();
        }
      } catch (Throwable e) {
        task.call.cancel();
        throw e;
      } finally {
        Threads.execute(task.call);
      }
      return view(record).with("resultType", "task");
    } catch (Throwable e) {
      kept.decrementAndGet();
      throw e;
    }
  }

  /** Answers {@code tasks/get}, {@code tasks/update} or {@code tasks/cancel}. */
  public JsonObject answer(Call call) {
    call.requireTasks();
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
  public @Nullable JsonObject find(String id, Caller caller) {
    JsonObject record = owned(id, caller);
    return record != null && caller.hasScopes(record.strings(SCOPES)) ? view(record) : null;
  }

  private @Nullable JsonObject owned(String id, Caller caller) {
    JsonObject record = records.get(id);
    return record != null && caller.name().equals(record.get(OWNER)) ? record : null;
  }

  /** Looks at tasks now and then, since a client that only listens would not notice a dead node. */
  public void watch(List<String> ids, Cancellation until) {
    if (store.isShared() && !ids.isEmpty()) {
      Set<String> open = new HashSet<>(ids);
      Runnable look =
          () -> {
            try {
              open.removeIf(this::hasEnded);
            } catch (StoreException e) {
              // The next look may do better.
            }
          };
      new Sweeper(MAX_POLL, look, () -> open.isEmpty() || until.isCancelled()).wake();
    }
  }

  private boolean hasEnded(String id) {
    JsonObject record = records.get(id);
    return record == null || TaskRecords.hasEnded(record);
  }

  /** Delays a graceful stop for one poll, in which a client that wants the result fetches it. */
  void holdUntilFetched(String id, Registration held) {
    unfetched.put(id, held);
    Threads.schedule(MAX_POLL.plusMillis(500), () -> release(id));
  }

  private void release(String id) {
    Registration held = unfetched.remove(id);
    if (held != null) {
      held.close();
    }
  }

  void finished(String id, JsonObject members) {
    if (running.remove(id) != null) {
      Threads.schedule(settings.taskRetention, kept::decrementAndGet);
      records.change(id, members);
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
    long age = Duration.between(created, settings.clock.instant()).toMillis();
    Instant updated = Instant.parse(record.string("lastUpdatedAt", ""));
    long lived = TaskRecords.hasEnded(record) ? Duration.between(created, updated).toMillis() : age;
    return record
        .without(OWNER)
        .without(SCOPES)
        .without(FORMAT)
        .with("ttlMs", lived + settings.taskRetention.toMillis())
        // Young tasks are polled often, so that a short one is soon seen to have ended.
        .with("pollIntervalMs", Math.max(20, Math.min(age / 10, MAX_POLL.toMillis())));
  }

  private String channel() {
    return "tasks:" + settings.name;
  }
}
