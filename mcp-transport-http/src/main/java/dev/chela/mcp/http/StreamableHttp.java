package dev.chela.mcp.http;

import static java.util.Objects.requireNonNullElse;

import dev.chela.mcp.protocol.AccessException;
import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.Message;
import dev.chela.mcp.protocol.Revision;
import dev.chela.mcp.protocol.internal.messages.Meta;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The Streamable HTTP transport: decides each request's era, and routes it. */
final class StreamableHttp implements Binding {
  static final String SESSION = "Mcp-Session-Id";
  static final String REVISION = "MCP-Protocol-Version";

  /** A session keeps what {@code initialize} says for its whole life. */
  private static final int MAX_INITIALIZE_BYTES = 64 << 10;

  private static final Pattern EVENT_ID = Pattern.compile("(\\w+)-(\\d{1,18})(-\\d+)?");

  private final McpEndpoint endpoint;
  private final Sessions sessions;

  StreamableHttp(McpEndpoint endpoint) {
    this.endpoint = endpoint;
    sessions = new Sessions(endpoint);
  }

  @Override
  public void post(HttpCall call, Message message) {
    if (!call.accepts(HttpCall.JSON) && !call.accepts(HttpCall.EVENTS)) {
      call.refuse(406, "Accept must include " + HttpCall.JSON + " or " + HttpCall.EVENTS);
    } else if (message instanceof Message.Malformed bad && !bad.isResponse()) {
      call.respond(400, bad);
    } else if (isStateless(call, message)) {
      stateless(call, message);
    } else if (isInitialize(message)) {
      initialize(call, message);
    } else {
      HttpSession session = session(call);
      if (session != null) {
        passOn(session, message);
        SessionPost.serve(session, call, message, false);
      }
    }
  }

  @Override
  public void bodiless(HttpCall call) {
    boolean isGet = call.method().equals("GET");
    if (call.header(SESSION) == null || (!isGet && !call.method().equals("DELETE"))) {
      call.refuseMethod(call.header(SESSION) == null ? "POST" : "POST, GET, DELETE");
      return;
    }
    HttpSession session = session(call);
    if (session != null && isGet) {
      listen(session, call);
    } else if (session != null) {
      session.end();
      call.respond(204);
    }
  }

  @Override
  public void close() {
    sessions.close();
  }

  private static boolean isStateless(HttpCall call, Message message) {
    if (message instanceof Message.Request request
        && request.params().object("_meta").get(Meta.REVISION) instanceof String named) {
      return !hasSessions(named) || (call.header(SESSION) == null && !isInitialize(message));
    }
    String header = call.header(REVISION);
    return header != null
        && call.header(SESSION) == null
        && !hasSessions(header)
        && !isInitialize(message);
  }

  private void stateless(HttpCall call, Message message) {
    if (message instanceof Message.Request request) {
      StatelessPost.serve(endpoint, call, request);
    } else if (message instanceof Message.Notification) {
      StatelessPost.tell(endpoint, call, message);
    } else {
      call.refuse(400, "Without a session, the body must be one request or notification");
    }
  }

  private void initialize(HttpCall call, Message request) {
    if (request.encode().length > MAX_INITIALIZE_BYTES) {
      call.refuse(413, "\"initialize\" is over the limit of " + MAX_INITIALIZE_BYTES + " bytes");
      return;
    }
    HttpSession session = sessions.open(call);
    if (session != null) {
      SessionPost.serve(session, call, request, true);
    }
  }

  private @Nullable HttpSession session(HttpCall call) {
    String revision = call.header(REVISION);
    if (revision != null && !hasSessions(revision)) {
      call.refuse(
          400,
          REVISION
              + " is "
              + Json.describe(revision)
              + ", which is not a protocol version that has sessions");
      return null;
    }
    return sessions.find(call);
  }

  /** An answer or a cancellation is for the node that runs the call, which may be another. */
  private void passOn(HttpSession session, Message message) {
    if (message instanceof Message.Batch batch) {
      batch.messages().forEach(each -> passOn(session, each));
    } else if (message instanceof Message.Result
        || message instanceof Message.Failure
        || (message instanceof Message.Notification news
            && news.method().equals("notifications/cancelled"))) {
      sessions.others.tell(
          OtherNodes.News.FROM_CLIENT, session.id, JsonObject.of("message", message.toJson()));
    }
  }

  private void listen(HttpSession session, HttpCall call) {
    String lastEventId = call.header("Last-Event-ID");
    if (!call.accepts(HttpCall.EVENTS)) {
      call.refuse(406, "Accept must include " + HttpCall.EVENTS);
      return;
    }
    Matcher parts = EVENT_ID.matcher(requireNonNullElse(lastEventId, ""));
    String id = parts.matches() ? parts.group(1) : "";
    ResumableStream stream = session.stream(id);
    boolean isShared = endpoint.service.store().isShared();
    if (lastEventId == null
        || ((stream != null || isShared) && id.startsWith(ResumableStream.STANDALONE))) {
      // Another node's numbers mean nothing here.
      boolean isWhole =
          session.standalone.attach(call, stream == null ? -1 : Long.parseLong(parts.group(2)));
      session.listening(true);
      if (!isWhole || (lastEventId != null && stream == null)) {
        session.connection.announceAllChanges();
      }
    } else if (stream != null) {
      AccessException refusal = stream.refusal(call.caller());
      if (refusal == null) {
        stream.attach(call, Long.parseLong(parts.group(2)));
      } else {
        endpoint.gate.refuse(call, refusal);
      }
    } else if (isShared && !id.isEmpty()) {
      sessions.others.resume(session, id, Long.parseLong(parts.group(2)), call);
    } else {
      call.refuse(
          400,
          "The stream of event " + Json.describe(lastEventId) + " is unknown, or no longer kept");
    }
  }

  private static boolean isInitialize(Message message) {
    return message instanceof Message.Request request && request.method().equals("initialize");
  }

  private static boolean hasSessions(String id) {
    Revision revision = Revision.find(id);
    return revision != null && !revision.isStateless();
  }
}
