package dev.chela.mcp.server;

import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.Message;
import dev.chela.mcp.protocol.Revision;
import dev.chela.mcp.protocol.RpcException;
import dev.chela.mcp.protocol.internal.encoding.SentOften;
import dev.chela.mcp.protocol.internal.messages.Meta;
import dev.chela.mcp.protocol.internal.revisions.Dialect;
import dev.chela.mcp.protocol.transport.Session;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Decides which revision each request is in, and tells clients which there are. */
final class Negotiation {
  /** Names in a session's state. */
  static final String REVISION = "revision";

  static final String CAPABILITIES = "capabilities";
  static final String CLIENT_INFO = "clientInfo";
  static final String LOG_LEVEL = "logLevel";

  private final Engine engine;
  private final Set<Revision> revisions;
  private final JsonObject serverMeta;

  Negotiation(Engine engine) {
    this.engine = engine;
    revisions = engine.settings.revisions;
    serverMeta =
        JsonObject.copyOf(new SentOften(JsonObject.of(Meta.SERVER_INFO, engine.settings.info)));
  }

  /** Returns the revision that a session agreed on, or null before its handshake. */
  static @Nullable Revision agreed(Session session) {
    return Revision.find(session.state().string(REVISION));
  }

  /**
   * Returns a request's revision. A handshake takes effect here, in the order of arrival, because
   * some clients send their next request without waiting for the answer.
   */
  Revision classify(Message.Request request, Session session) {
    JsonObject meta = Params.optionalObject(request.params(), "_meta");
    if (meta.get(Meta.REVISION) instanceof String asked) {
      Revision revision = Revision.find(asked);
      if (revision != null && revision.isStateless() && revisions.contains(revision)) {
        Params.object(meta, Meta.CLIENT_CAPABILITIES);
        if (meta.containsKey(Meta.LOG_LEVEL)) {
          Params.logLevel(meta, Meta.LOG_LEVEL);
        }
        return revision;
      }
      boolean namesHandshakeRevision = revision != null && !revision.isStateless();
      if (!namesHandshakeRevision || (agreed(session) == null && !isInitialize(request))) {
        throw unsupported(asked);
      }
    }
    if (isInitialize(request)) {
      return initialize(request.params(), session);
    }
    Revision agreed = agreed(session);
    if (agreed != null) {
      return agreed;
    } else if (request.method().equals("ping")) {
      return Revision.V2025_11_25;
    }
    throw RpcException.invalidParams(
        "Send \"initialize\" first, or put \""
            + Meta.REVISION
            + "\" and \""
            + Meta.CLIENT_CAPABILITIES
            + "\" in the request's _meta");
  }

  JsonObject initializeResult(Revision revision) {
    return introduce(
        JsonObject.of("protocolVersion", revision.id(), "serverInfo", engine.settings.info));
  }

  JsonObject discoverResult() {
    return introduce(JsonObject.of("supportedVersions", supported()));
  }

  /** Returns a result as it is sent in a revision. */
  JsonObject outgoing(String method, JsonObject result, Revision revision) {
    boolean signs = revision.isStateless() && engine.settings.relay == null;
    return Dialect.result(method, signs ? Meta.add(result, serverMeta) : result, revision);
  }

  private JsonObject introduce(JsonObject result) {
    return result
        .with("capabilities", engine.offerings.capabilities())
        .withOptional("instructions", engine.settings.instructions);
  }

  private Revision initialize(JsonObject params, Session session) {
    String asked = Params.string(params, "protocolVersion");
    Revision chosen = null;
    for (Revision revision : revisions) {
      if (!revision.isStateless() && (chosen == null || !chosen.id().equals(asked))) {
        chosen = revision;
      }
    }
    if (chosen == null) {
      throw unsupported(asked);
    }
    session.store(CAPABILITIES, params.object("capabilities"));
    session.store(CLIENT_INFO, params.object("clientInfo"));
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
            : "Unsupported protocol version "
                + Json.describe(asked)
                + "; this server speaks "
                + String.join(", ", supported),
        JsonObject.of("supported", supported, "requested", asked));
  }

  /** Newest first. */
  List<String> supported() {
    List<String> ids = new ArrayList<>();
    for (Revision revision : revisions) {
      ids.add(0, revision.id());
    }
    return ids;
  }

  private static boolean isInitialize(Message.Request request) {
    return request.method().equals("initialize");
  }
}
