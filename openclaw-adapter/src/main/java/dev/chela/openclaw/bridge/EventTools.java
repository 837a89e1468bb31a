package dev.chela.openclaw.bridge;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.chela.mcp.schema.Param;
import dev.chela.mcp.server.Tool;
import dev.chela.openclaw.gateway.Gateway;
import jakarta.validation.constraints.Max;
import jakarta.validation.constraints.Min;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The tools that follow what happens while the bridge runs. */
final class EventTools {
  private final Gateway gateway;
  private final EventQueue queue;

  EventTools(Gateway gateway, EventQueue queue) {
    this.gateway = gateway;
    this.queue = queue;
  }

  /**
   * Events, the oldest first.
   *
   * @param nextCursor the after_cursor for the next call
   * @param outage why no events can come at present
   */
  record Polled(
      List<Event> events,
      @JsonProperty("next_cursor") long nextCursor,
      EventQueue.@Nullable Gap gap,
      @Nullable String outage) {}

  /**
   * Gives the messages and approvals that have come since a cursor, without waiting. Only those
   * since the bridge started are known; messages_read has the history.
   *
   * @param afterCursor the next_cursor of the call before
   * @param sessionKey only the messages of this conversation
   * @param limit the most to return
   */
  @Tool(name = "events_poll", readOnly = true, openWorld = false)
  Polled poll(
      @Param(name = "after_cursor", defaultValue = "0") @Min(0) long afterCursor,
      @Param(name = "session_key") @Nullable String sessionKey,
      @Param(defaultValue = "20") @Min(1) @Max(200) int limit) {
    gateway.retryRefusedSecret();
    EventQueue.Slice slice = queue.after(afterCursor, sessionKey, limit);
    return new Polled(slice.events(), slice.next(), slice.gap(), gateway.outage());
  }

  /**
   * The next event.
   *
   * @param event null if none came in time
   * @param nextCursor the after_cursor for the next call
   * @param outage why no events can come at present
   */
  record Awaited(
      @JsonInclude(JsonInclude.Include.ALWAYS) @Nullable Event event,
      @JsonProperty("next_cursor") long nextCursor,
      EventQueue.@Nullable Gap gap,
      @Nullable String outage) {}

  /**
   * Waits for the first message or approval after a cursor.
   *
   * @param afterCursor the next_cursor of the call before
   * @param sessionKey only a message of this conversation
   * @param timeoutMillis how long to wait
   */
  @Tool(name = "events_wait", readOnly = true, openWorld = false)
  Awaited await(
      @Param(name = "after_cursor", defaultValue = "0") @Min(0) long afterCursor,
      @Param(name = "session_key") @Nullable String sessionKey,
      @Param(name = "timeout_ms", defaultValue = "30000") @Min(1) @Max(300_000) int timeoutMillis)
      throws InterruptedException {
    gateway.retryRefusedSecret();
    EventQueue.Slice slice = queue.await(afterCursor, sessionKey, timeoutMillis);
    return new Awaited(
        slice.events().stream().findFirst().orElse(null),
        slice.next(),
        slice.gap(),
        gateway.outage());
  }
}
