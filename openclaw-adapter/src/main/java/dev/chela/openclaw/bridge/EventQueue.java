package dev.chela.openclaw.bridge;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/** The latest events, numbered from 1. Reading takes none away. */
final class EventQueue {
  static final int CAPACITY = 1_000;

  @GuardedBy("this")
  private final Deque<Event> events = new ArrayDeque<>();

  @GuardedBy("this")
  private long last;

  /** The highest cursor that a client has been given. A higher one is another run's. */
  @GuardedBy("this")
  private long issued;

  /** Says that events after the cursor are no longer in the queue. */
  record Gap(
      @JsonProperty("requested_after_cursor") long requested,
      @JsonProperty("oldest_available_cursor") long oldest,
      String message) {}

  /** Some events, the cursor to go on from, and what is missing before them. */
  record Slice(List<Event> events, long next, @Nullable Gap gap) {}

  synchronized Event add(LongFunction<Event> numbered) {
    Event event = numbered.apply(++last);
    events.add(event);
    if (events.size() > CAPACITY) {
      events.remove();
    }
    notifyAll();
    return event;
  }

  synchronized Slice after(long cursor, @Nullable String sessionKey, int limit) {
    long oldest = last - events.size() + 1;
    String why = null;
    if (cursor > issued) {
      why =
          "The cursor is from an earlier run of the bridge, and this one counts from 1. messages_read shows what came in between.";
    } else if (cursor < oldest - 1) {
      why =
          "The queue overflowed: it keeps the last %s events, and %s after your cursor are gone. messages_read still has the messages."
              .formatted(CAPACITY, oldest - 1 - cursor);
    }
    Gap gap = why == null ? null : new Gap(cursor, oldest, why);
    long from = gap == null ? cursor : oldest - 1;
    List<Event> found =
        events.stream()
            .filter(event -> event.cursor() > from && event.concerns(sessionKey))
            .limit(limit)
            .toList();
    // Move past other conversations' events too, or their eviction would be reported as a gap.
    long next = found.size() == limit ? found.get(limit - 1).cursor() : last;
    issued = Math.max(issued, next);
    return new Slice(found, next, gap);
  }

  /** Waits for one event or a gap. A call that is cancelled is interrupted, which ends the wait. */
  synchronized Slice await(long cursor, @Nullable String sessionKey, long millis)
      throws InterruptedException {
    long deadline = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(millis);
    Slice slice = after(cursor, sessionKey, 1);
    while (slice.events.isEmpty() && slice.gap == null && deadline - System.nanoTime() > 0) {
      TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
      slice = after(slice.next, sessionKey, 1);
    }
    return slice;
  }
}
