package dev.chela.mcp.http.internal.serving;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.chela.mcp.http.internal.sse.EventWriter;
import dev.chela.mcp.protocol.AccessException;
import dev.chela.mcp.protocol.Caller;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.Message;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/** A session's stream of events. It outlives its connections, and remembers its latest events. */
final class ResumableStream {
  /** Starts the id of a stream that belongs to no request. Each node has its own. */
  static final String STANDALONE = "s";

  private static final int RETRY_MILLIS = 500;
  private static final int MAX_EVENTS = 1000;

  @SuppressWarnings("ArrayRecordComponent") // Never compared, and never changed.
  private record Event(long number, byte[] bytes, boolean dispensable, Caller audience) {}

  final String id;
  final HttpSession session;

  /** Who made the call. Its handler may have used any of that caller's scopes. */
  private final Caller creator;

  @GuardedBy("this")
  private final ArrayDeque<Event> remembered = new ArrayDeque<>(2);

  @GuardedBy("this")
  private long rememberedBytes;

  @GuardedBy("this")
  private long lastNumber;

  /** The last event that some connection was given. */
  @GuardedBy("this")
  private long lastSent;

  /** The last event that is no longer remembered, and that a client cannot do without. */
  @GuardedBy("this")
  private long lastDropped;

  /** Makes the id of each connection's first, empty event unique. */
  @GuardedBy("this")
  private int emptyEvents;

  @GuardedBy("this")
  private boolean complete;

  @GuardedBy("this")
  private @Nullable EventStream attached;

  ResumableStream(String id, HttpSession session, Caller creator) {
    this.id = id;
    this.creator = creator;
    this.session = session;
  }

  /** Returns why a caller may not resume the stream, or null if it may. */
  @Nullable AccessException refusal(Caller caller) {
    return Access.covers(caller, creator)
        ? null
        : AccessException.insufficientScope(creator.scopes());
  }

  /**
   * Moves the stream to a connection.
   *
   * @param lastSeen the number of the last event that the client got, or -1 if it does not say
   * @return false if it has missed something that is no longer kept, or that its scopes withhold
   */
  synchronized boolean attach(HttpCall call, long lastSeen) {
    if (complete && lastSeen >= lastNumber) {
      // This status is how a client is told to stop polling.
      call.respond(204);
      return true;
    }
    detach();
    EventStream events = new EventStream(call, session.endpoint.keepAlive);
    attached = events;
    if (call.method.equals("GET")) {
      call.onLapse = () -> detach(call);
    }
    call.watcher = new Attachment(events);
    long after = lastSeen < 0 ? lastSent : lastSeen;
    if (StreamableHttp.canPoll(call) && lastSeen < 0) {
      events.write(EventWriter.empty(id + "-" + after + "-" + ++emptyEvents, RETRY_MILLIS), false);
    } else {
      events.comment();
    }
    boolean isWhole = lastDropped <= after;
    for (Event event : remembered) {
      if (event.number > after && Access.covers(call.caller, event.audience)) {
        events.write(event.bytes, false);
      } else if (event.number > after) {
        isWhole = false;
      }
    }
    lastSent = lastNumber;
    if (complete) {
      detach();
    }
    return isWhole;
  }

  /** Returns the events after one, for another node that has the client. */
  synchronized JsonObject handOver(long lastSeen) {
    StringBuilder text = new StringBuilder();
    remembered.stream()
        .filter(event -> event.number > lastSeen)
        .forEach(event -> text.append(new String(event.bytes, UTF_8)));
    return JsonObject.of(
        "after", lastSeen, "last", lastNumber, "text", text.toString(), "complete", complete);
  }

  /** Ends the connection, and leaves the stream for the client to resume. */
  synchronized void detach() {
    if (attached != null) {
      attached.write(HttpCall.NOTHING, true);
      attached = null;
    }
  }

  /** Ends the connection only if it is still this call's. */
  synchronized void detach(HttpCall call) {
    if (attached != null && attached.call.equals(call)) {
      detach();
    }
  }

  synchronized boolean isAttached() {
    return attached != null && !attached.call.hasEnded();
  }

  /** Sends a message, or keeps it for the next connection. With {@code last} it may be null. */
  void send(@Nullable Message message, boolean last) {
    Caller audience =
        id.startsWith(STANDALONE) && message != null && EventStream.dependsOnScopes(message)
            ? session.caller()
            : Caller.ANONYMOUS;
    long size;
    boolean wasSent;
    synchronized (this) {
      if (message != null) {
        byte[] bytes = EventWriter.event(id + "-" + ++lastNumber, message);
        Event event = new Event(lastNumber, bytes, EventStream.isDispensable(message), audience);
        remember(event);
        if (attached != null && !Access.covers(attached.call.caller, audience)) {
          // The client has gained a scope since it connected, and comes back with its new token.
          detach();
        }
        if (attached != null
            && isAttached()
            && (last || attached.hasRoomFor(message, EventStream.MAX_BACKLOG))) {
          attached.write(event.bytes, false);
          lastSent = lastNumber;
        }
      }
      if (!last) {
        return;
      }
      complete = true;
      wasSent = lastSent == lastNumber;
      detach();
      size = rememberedBytes;
    }
    session.sessions.retain(this, size, wasSent);
  }

  @GuardedBy("this")
  private void remember(Event event) {
    // Every session has the standalone stream, and only news of changes goes there.
    long room = id.startsWith(STANDALONE) ? 16 << 10 : EventStream.MAX_BACKLOG / 4;
    while (!remembered.isEmpty() && (remembered.size() == MAX_EVENTS || rememberedBytes > room)) {
      // A question that is lost would leave its handler waiting.
      Event dropped =
          remembered.stream().filter(Event::dispensable).findFirst().orElse(remembered.element());
      remembered.remove(dropped);
      lastDropped = dropped.dispensable ? lastDropped : dropped.number;
      rememberedBytes -= dropped.bytes.length;
    }
    remembered.add(event);
    rememberedBytes += event.bytes.length;
  }

  private final class Attachment implements HttpCall.Watcher {
    private final EventStream events;

    Attachment(EventStream events) {
      this.events = events;
    }

    /** The session may last for long, and must not keep the connection and its backlog. */
    @Override
    public void disconnected() {
      synchronized (ResumableStream.this) {
        if (events.equals(attached)) {
          attached = null;
        }
      }
    }

    @Override
    public void tick(long nanoTime) {
      events.keepAlive(nanoTime);
    }

    @Override
    public void stopping() {
      session.stopping();
      if (id.startsWith(STANDALONE)) {
        detach();
      }
    }
  }
}
