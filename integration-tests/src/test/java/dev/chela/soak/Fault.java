package dev.chela.soak;

import dev.chela.mcp.protocol.Revision;
import java.io.IOException;
import java.util.concurrent.TimeUnit;

/** The things that go wrong in a soak. Each checks that it got as far as it meant to. */
enum Fault {
  ABANDONED_SESSION(100),
  ABANDONED_STREAM(100),
  STALLED_STREAM(1000),
  STALLED_REPLY(1000),
  CANCELLED_CALL(100),
  CANCELLED_BY_OUR_CLIENT(500),
  CANCELLED_TASK(100),
  UNANSWERED_QUESTION(200),
  UNANSWERED_TASK(200),
  CRASHING_CHILD(1500);

  private static final int STALL_MILLIS = 500;

  /** The time from one to the next. */
  final int periodMillis;

  Fault(int periodMillis) {
    this.periodMillis = periodMillis;
  }

  boolean existsIn(Revision revision) {
    return switch (this) {
      case CANCELLED_TASK, UNANSWERED_TASK -> revision.isStateless();
      case ABANDONED_SESSION -> !revision.isStateless();
      default -> true;
    };
  }

  void commit(Visitor visitor) throws IOException, InterruptedException {
    String revision = "'revision':'" + visitor.revision.name() + "'";
    switch (this) {
      case ABANDONED_SESSION -> {
        try (Visitor older = new Visitor(visitor.url.resolve("/sse"), Revision.V2024_11_05)) {
          older.listen();
        }
      }
      case ABANDONED_STREAM -> visitor.listen();
      case STALLED_STREAM, STALLED_REPLY -> {
        visitor.call(this == STALLED_STREAM ? "chatter" : "large", "");
        visitor.readThrough("xxxx");
        TimeUnit.MILLISECONDS.sleep(STALL_MILLIS);
      }
      case CANCELLED_CALL -> {
        visitor.call("hang", "");
        visitor.readThrough("notifications/progress");
        // Without a session, leaving is what cancels.
        if (!visitor.revision.isStateless()) {
          try (Visitor other = visitor.again()) {
            other.announce("notifications/cancelled", "'requestId':1");
          }
        }
      }
      case CANCELLED_BY_OUR_CLIENT -> {
        visitor.call("cancelAsClient", revision + ",'url':'" + visitor.url + "'");
        visitor.readThrough("gave up");
      }
      case CANCELLED_TASK -> {
        visitor.call("hangAsTask", "");
        visitor.readThrough("\"taskId\":\"");
        String id = visitor.readThrough("\"");
        visitor.request("tasks/cancel", id, "'taskId':'" + id + "'");
        visitor.readThrough("HTTP/1.1 200");
      }
      case UNANSWERED_QUESTION -> {
        visitor.call("ask", "");
        visitor.readThrough("Who is there?");
      }
      case UNANSWERED_TASK -> {
        visitor.call("askAsTask", "");
        visitor.readThrough("taskId");
      }
      case CRASHING_CHILD -> {
        visitor.call("crashChild", revision);
        visitor.readThrough("hello, then exited with code 3");
      }
    }
  }
}
