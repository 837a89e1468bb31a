package dev.chela.mcp.http.internal.serving;

import static java.util.Objects.requireNonNullElse;

import dev.chela.mcp.http.internal.wire.Http;
import dev.chela.mcp.protocol.AccessException;
import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.Message;
import dev.chela.mcp.protocol.Revision;
import dev.chela.mcp.protocol.RpcException;
import dev.chela.mcp.protocol.internal.messages.Meta;
import dev.chela.mcp.protocol.internal.web.MirroredHeaders;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Routes Streamable HTTP requests. No other class of the server's end looks at revisions. */
public final class StreamableHttp implements Binding {
  /** A session keeps what {@code initialize} says for its whole life. */
  private static final int MAX_INITIALIZE_BYTES = 64 << 10;

  private static final Pattern EVENT_ID = Pattern.compile("(\\w+)-(\\d{1,18})(-\\d+)?");

  private final Endpoint endpoint;
  private final Sessions sessions;

  StreamableHttp(Endpoint endpoint) {
    this.endpoint = endpoint;
    sessions = new Sessions(endpoint);
  }

  @Override
  public void post(HttpCall call, Message message) {
    if (!call.accepts(Http.JSON) && !call.accepts(Http.EVENTS)) {
      call.refuse(406, "Accept must include " + Http.JSON + " or " + Http.EVENTS);
    } else if (message instanceof Message.Malformed bad && !bad.isResponse()) {
      call.respond(400, bad);
    } else if (isStateless(call, message)) {
      stateless(call, message);
    } else if (Http.isRequest(message, "initialize")) {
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
  public void serveWithoutBody(HttpCall call) {
    boolean isGet = call.method.equals("GET");
    if (call.header(Http.SESSION) == null || (!isGet && !call.method.equals("DELETE"))) {
      call.refuseMethod(call.header(Http.SESSION) == null ? "POST" : "POST, GET, DELETE");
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
      return !hasSessions(named)
          || (call.header(Http.SESSION) == null && !Http.isRequest(message, "initialize"));
    }
    String header = call.header(Http.REVISION);
    return header != null
        && call.header(Http.SESSION) == null
        && !hasSessions(header)
        && !Http.isRequest(message, "initialize");
  }

  private void stateless(HttpCall call, Message message) {
    if (message instanceof Message.Request request) {
      try {
        check(call, request);
      } catch (RpcException refusal) {
        call.respond(400, new Message.Failure(request.id(), refusal));
        return;
      }
    } else if (!(message instanceof Message.Notification)) {
      call.refuse(400, "Without a session, the body must be one request or notification");
      return;
    }
    StatelessPost.serve(endpoint, call, message);
  }

  private static void check(HttpCall call, Message.Request request) {
    JsonObject meta = request.params().object("_meta");
    String revision = meta.string(Meta.REVISION);
    if (revision == null || !(meta.get(Meta.CLIENT_CAPABILITIES) instanceof JsonObject)) {
      throw RpcException.invalidParams(
          "The request's _meta needs \"%s\" and \"%s\""
              .formatted(Meta.REVISION, Meta.CLIENT_CAPABILITIES));
    }
    MirroredHeaders.require(Http.REVISION, call.header(Http.REVISION), revision);
    // A revision that we do not know may have other headers, and is refused for what it is.
    if (revision.equals(Revision.V2026_07_28.id())) {
      MirroredHeaders.require("Mcp-Method", call.header("Mcp-Method"), request.method());
      String name = MirroredHeaders.name(request.method(), request.params());
      if (name != null) {
        MirroredHeaders.require("Mcp-Name", call.header("Mcp-Name"), name);
      }
    } else if (Revision.find(revision) != null) {
      throw RpcException.invalidParams(
          "Protocol version " + revision + " opens with \"initialize\"");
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
    String revision = call.header(Http.REVISION);
    if (revision != null && !hasSessions(revision)) {
      call.refuse(
          400,
          "%s is %s, which is not a protocol version that has sessions"
              .formatted(Http.REVISION, Json.describe(revision)));
      return null;
    }
    String id = call.header(Http.SESSION);
    if (id == null) {
      call.refuse(
          400,
          "The Mcp-Session-Id header is missing. Send \"initialize\" first, or use protocol version "
              + Revision.V2026_07_28);
      return null;
    }
    return sessions.find(id, call);
  }

  /** An answer or a cancellation is for the node that runs the call, which may be another. */
  private void passOn(HttpSession session, Message message) {
    if (message instanceof Message.Batch batch) {
      batch.messages().forEach(each -> passOn(session, each));
    } else if (message instanceof Message.Result
        || message instanceof Message.Failure
        || Http.isNotification(message, Http.CANCELLED)) {
      sessions.others.tell(
          OtherNodes.News.FROM_CLIENT, session.id, JsonObject.of("message", message.toJson()));
    }
  }

  private void listen(HttpSession session, HttpCall call) {
    String lastEventId = call.header("Last-Event-ID");
    if (!call.accepts(Http.EVENTS)) {
      call.refuse(406, "Accept must include " + Http.EVENTS);
      return;
    }
    Matcher parts = EVENT_ID.matcher(requireNonNullElse(lastEventId, ""));
    String id = parts.matches() ? parts.group(1) : "";
    ResumableStream stream = session.stream(id);
    boolean isShared = endpoint.service.store().isShared();
    if (lastEventId == null
        || ((stream != null || isShared) && id.startsWith(ResumableStream.STANDALONE))) {
      // Event numbers are per node, so ignore one that another node gave out.
      boolean isWhole =
          session.standalone.attach(call, stream == null ? -1 : Long.parseLong(parts.group(2)));
      session.listening(true);
      if (!isWhole || (lastEventId != null && stream == null)) {
        session.connection.announceAllChanges();
      }
    } else if (stream != null) {
      AccessException refusal = stream.refusal(call.caller);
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

  private static boolean hasSessions(String id) {
    Revision revision = Revision.find(id);
    return revision != null && !revision.isStateless();
  }

  /** Returns whether a client knows to come back when a stream closes, and takes an empty event. */
  static boolean canPoll(HttpCall call) {
    return Revision.V2025_11_25.id().equals(call.header(Http.REVISION));
  }
}
