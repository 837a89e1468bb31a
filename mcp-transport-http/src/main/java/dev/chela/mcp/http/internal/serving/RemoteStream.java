package dev.chela.mcp.http.internal.serving;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.chela.mcp.protocol.AccessException;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.internal.threads.Threads;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A stream that its client resumes here, while its call runs on another node. We poll that node for
 * new events, so it keeps no state for us. If it stops answering, it has died.
 */
final class RemoteStream implements HttpCall.Watcher {
  private static final Duration PERIOD = Duration.ofMillis(100);
  private static final Duration SILENCE_LIMIT = Duration.ofSeconds(3);

  private final HttpCall call;
  private final Endpoint endpoint;
  private final Consumer<JsonObject> ask;
  private final Runnable onEnd;

  @GuardedBy("this")
  private long lastSeen;

  @GuardedBy("this")
  private long lastHeard = System.nanoTime();

  @GuardedBy("this")
  private long lastAsked = System.nanoTime();

  @GuardedBy("this")
  private boolean isAnswered = true;

  @GuardedBy("this")
  private @Nullable EventStream events;

  RemoteStream(
      HttpCall call, Endpoint endpoint, long lastSeen, Consumer<JsonObject> ask, Runnable onEnd) {
    this.call = call;
    this.endpoint = endpoint;
    this.lastSeen = lastSeen;
    this.ask = ask;
    this.onEnd = onEnd;
  }

  void start() {
    call.onLapse = this::stopping;
    call.watcher = this;
    poll();
  }

  private void poll() {
    JsonObject question = null;
    synchronized (this) {
      boolean isSilent = System.nanoTime() - lastHeard > SILENCE_LIMIT.toNanos();
      if (isSilent && events == null) {
        call.refuse(
            400, "The stream is unknown, or no longer kept. The node that had it may have stopped");
      } else if (isSilent && events != null) {
        events.write(HttpCall.NOTHING, true);
      }
      if (isSilent || call.hasEnded()) {
        onEnd.run();
        return;
      }
      // An answer can be large, so it is waited for before the next is asked for.
      if (events != null && !events.isKeepingUp()) {
        lastHeard = System.nanoTime();
      } else if (isAnswered || System.nanoTime() - lastAsked > SILENCE_LIMIT.toNanos() / 3) {
        isAnswered = false;
        lastAsked = System.nanoTime();
        question =
            JsonObject.of("after", lastSeen, "first", events == null)
                .with("scopes", List.copyOf(call.caller.scopes()))
                .with("hasEveryScope", call.caller.hasEveryScope());
      }
    }
    if (question != null) {
      ask.accept(question);
    }
    Threads.schedule(PERIOD, this::poll);
  }

  /** Takes what {@link ResumableStream#handOver} gave, or the scopes that it takes to get that. */
  synchronized void received(JsonObject answer) {
    lastHeard = System.nanoTime();
    isAnswered = true;
    boolean isComplete = answer.isTrue("complete");
    if (answer.containsKey("needs")) {
      if (!call.isCommitted()) {
        endpoint.gate.refuse(call, AccessException.insufficientScope(answer.strings("needs")));
      }
      return;
    } else if (call.hasEnded() || requireNonNull(answer.number("after")).longValue() != lastSeen) {
      return;
    } else if (events == null && isComplete && answer.string("text", "").isEmpty()) {
      call.respond(204);
      return;
    }
    events = events == null ? new EventStream(call, endpoint.keepAlive) : events;
    if (isComplete || !answer.string("text", "").isEmpty()) {
      lastSeen = requireNonNull(answer.number("last")).longValue();
      events.write(answer.string("text", "").getBytes(UTF_8), isComplete);
    }
  }

  @Override
  public synchronized void tick(long nanoTime) {
    if (events != null) {
      events.keepAlive(nanoTime);
    }
  }

  @Override
  public synchronized void stopping() {
    // The client comes back through another node, or with a fresh token.
    if (events != null) {
      events.write(HttpCall.NOTHING, true);
    }
  }
}
