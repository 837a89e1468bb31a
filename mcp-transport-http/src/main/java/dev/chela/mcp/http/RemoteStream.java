package dev.chela.mcp.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.internal.Threads;
import java.time.Duration;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * A stream that its client resumes here, while its call runs on another node. That node is asked
 * again and again for what is new, so it keeps nothing for us, and its death shows as silence.
 */
final class RemoteStream {
  private static final Duration PERIOD = Duration.ofMillis(100);
  private static final Duration PATIENCE = Duration.ofSeconds(3);

  private final HttpCall call;
  private final McpEndpoint endpoint;
  private final LongConsumer askAfter;
  private final Runnable onEnd;
  private long lastSeen;
  private long lastHeard = System.nanoTime();
  private @Nullable EventStream events;

  RemoteStream(
      HttpCall call, McpEndpoint endpoint, long lastSeen, LongConsumer askAfter, Runnable onEnd) {
    this.call = call;
    this.endpoint = endpoint;
    this.lastSeen = lastSeen;
    this.askAfter = askAfter;
    this.onEnd = onEnd;
  }

  void start() {
    long after;
    synchronized (this) {
      boolean isSilent = System.nanoTime() - lastHeard > PATIENCE.toNanos();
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
      after = lastSeen;
    }
    askAfter.accept(after);
    Threads.schedule(PERIOD, this::start);
  }

  /** Takes what {@link ResumableStream#handOver} gave. */
  synchronized void received(JsonObject answer) {
    lastHeard = System.nanoTime();
    boolean isComplete = answer.isTrue("complete");
    if (call.hasEnded() || requireNonNull(answer.number("after")).longValue() != lastSeen) {
      return;
    } else if (events == null && isComplete && answer.string("text", "").isEmpty()) {
      call.respond(204);
      return;
    }
    events = events == null ? new EventStream(call, endpoint.keepAlive) : events;
    events.keepAlive(System.nanoTime());
    // A slow reader is left behind, and asks for the same events again.
    if (events.isKeepingUp() && (isComplete || !answer.string("text", "").isEmpty())) {
      lastSeen = requireNonNull(answer.number("last")).longValue();
      events.write(answer.string("text", "").getBytes(UTF_8), isComplete);
    }
  }
}
