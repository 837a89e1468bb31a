package dev.chela.mcp.server.internal.serving;

import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.LogLevel;
import dev.chela.mcp.protocol.Message;
import dev.chela.mcp.protocol.Revision;
import dev.chela.mcp.protocol.RpcException;
import dev.chela.mcp.protocol.internal.encoding.SentOften;
import dev.chela.mcp.protocol.internal.messages.Meta;
import dev.chela.mcp.protocol.internal.revisions.Dialect;
import dev.chela.mcp.protocol.transport.Session;
import dev.chela.mcp.server.internal.calls.Call;
import dev.chela.mcp.server.internal.calls.Params;
import dev.chela.mcp.server.internal.calls.Settings;
import dev.chela.mcp.server.internal.offerings.Offerings;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Decides which revision each request is in, and knows what differs between revisions. */
final class Negotiation {
  /** Names in a session's state. */
  static final String REVISION = "revision";

  static final String CAPABILITIES = "capabilities";

  static final String LOG_LEVEL = "logLevel";

  private final Settings settings;
  private final Offerings offerings;
  private final JsonObject serverMeta;

  Negotiation(Settings settings, Offerings offerings) {
    this.settings = settings;
    this.offerings = offerings;
    serverMeta = JsonObject.copyOf(new SentOften(JsonObject.of(Meta.SERVER_INFO, settings.info)));
  }

  /** Returns the revision that a session agreed on, or null before its handshake. */
  static @Nullable Revision agreed(Session session) {
    return Revision.find(session.state().string(REVISION));
  }

  static boolean allowsBatches(Session session) {
    return agreed(session) == Revision.V2025_03_26;
  }

  /** Returns whether a method belongs only to other revisions than this one. */
  static boolean lacks(Revision revision, String method) {
    return switch (method) {
      case "initialize",
          "ping",
          "logging/setLevel",
          "resources/subscribe",
          "resources/unsubscribe" ->
          revision.isStateless();
      case "server/discover", "subscriptions/listen", "tasks/get", "tasks/update", "tasks/cancel" ->
          !revision.isStateless();
      default -> false;
    };
  }

  /** Returns what the client said of itself: in its handshake, or else with this request. */
  static JsonObject declared(Call call, String inMeta, String inSession) {
    return call.hasSession()
        ? call.session().state().object(inSession)
        : call.sentParams().object("_meta").object(inMeta);
  }

  /** Returns the lowest level of log message that the client wants, or null if it wants none. */
  static @Nullable LogLevel logLevel(Call call) {
    return call.hasSession()
        ? LogLevel.find(call.session().state().string(LOG_LEVEL, LogLevel.INFO.id()))
        : LogLevel.find(call.meta().get(Meta.LOG_LEVEL));
  }

  static RpcException tasksNeeded() {
    JsonObject needed = JsonObject.of("extensions", JsonObject.of(Meta.TASKS, JsonObject.EMPTY));
    return new RpcException(
        RpcException.MISSING_CAPABILITY,
        "This needs a client with the %s extension, in protocol version %s, over stdio or Streamable HTTP."
            .formatted(Meta.TASKS, Revision.V2026_07_28),
        JsonObject.of("requiredCapabilities", needed));
  }

  /**
   * Returns a request's revision. A handshake takes effect here, in the order of arrival, because
   * some clients send their next request without waiting for the answer.
   */
  Revision classify(Message.Request request, Session session) {
    boolean isInitialize = request.method().equals("initialize");
    JsonObject meta = Params.optionalObject(request.params(), "_meta");
    if (meta.get(Meta.REVISION) instanceof String asked) {
      Revision revision = Revision.find(asked);
      if (revision != null && revision.isStateless() && settings.revisions.contains(revision)) {
        Params.object(meta, Meta.CLIENT_CAPABILITIES);
        if (meta.containsKey(Meta.LOG_LEVEL)) {
          Params.logLevel(meta, Meta.LOG_LEVEL);
        }
        return revision;
      }
      boolean namesHandshakeRevision = revision != null && !revision.isStateless();
      if (!namesHandshakeRevision || (agreed(session) == null && !isInitialize)) {
        throw unsupported(asked);
      }
    }
    if (isInitialize) {
      return initialize(request.params(), session);
    }
    Revision agreed = agreed(session);
    if (agreed != null) {
      return agreed;
    } else if (request.method().equals("ping")) {
      return Revision.V2025_11_25;
    }
    throw RpcException.invalidParams(
        "Send \"initialize\" first, or put \"%s\" and \"%s\" in the request's _meta"
            .formatted(Meta.REVISION, Meta.CLIENT_CAPABILITIES));
  }

  /** Returns a result as it is sent in a revision. */
  JsonObject outgoing(String method, JsonObject result, Revision revision) {
    boolean namesServer = revision.isStateless() && settings.relay == null;
    return Dialect.result(method, namesServer ? Meta.add(result, serverMeta) : result, revision);
  }

  /** Answers {@code initialize}, or {@code server/discover} for a client with no session. */
  JsonObject introduce(Call call) {
    JsonObject result =
        call.hasSession()
            ? JsonObject.of("protocolVersion", call.revision().id(), "serverInfo", settings.info)
            : JsonObject.of("supportedVersions", supported());
    return result
        .with("capabilities", offerings.capabilities())
        .withOptional("instructions", settings.instructions);
  }

  private Revision initialize(JsonObject params, Session session) {
    String asked = Params.string(params, "protocolVersion");
    Revision chosen = null;
    for (Revision revision : settings.revisions) {
      if (!revision.isStateless() && (chosen == null || !chosen.id().equals(asked))) {
        chosen = revision;
      }
    }
    if (chosen == null) {
      throw unsupported(asked);
    }
    session.store(CAPABILITIES, params.object("capabilities"));
    session.store(Params.CLIENT_INFO, params.object(Params.CLIENT_INFO));
    session.store(REVISION, chosen.id());
    return chosen;
  }

  private RpcException unsupported(String asked) {
    List<String> supported = supported();
    return new RpcException(
        RpcException.UNSUPPORTED_REVISION,
        supported.contains(asked)
            ? "Protocol version "
                + asked
                + " does not open this way; "
                + Revision.V2026_07_28
                + " names its version in _meta, and earlier ones start with \"initialize\""
            : "Unsupported protocol version %s; this server speaks %s"
                .formatted(Json.describe(asked), String.join(", ", supported)),
        JsonObject.of("supported", supported, "requested", asked));
  }

  /** Newest first. */
  List<String> supported() {
    List<String> ids = new ArrayList<>();
    for (Revision revision : settings.revisions) {
      ids.add(0, revision.id());
    }
    return ids;
  }
}
