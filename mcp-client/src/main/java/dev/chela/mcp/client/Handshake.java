package dev.chela.mcp.client;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.chela.mcp.protocol.HttpStatusException;
import dev.chela.mcp.protocol.Implementation;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.McpException;
import dev.chela.mcp.protocol.McpTimeoutException;
import dev.chela.mcp.protocol.Message;
import dev.chela.mcp.protocol.Revision;
import dev.chela.mcp.protocol.RpcException;
import dev.chela.mcp.protocol.TransportException;
import dev.chela.mcp.protocol.internal.messages.Meta;
import dev.chela.mcp.protocol.internal.requests.MalformedReply;
import dev.chela.mcp.protocol.internal.requests.PendingRequests;
import dev.chela.mcp.protocol.internal.threads.Threads;
import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One attempt to connect: finds out which era the server speaks, and agrees on a revision. */
final class Handshake {
  private static final Revision STATELESS = Revision.V2026_07_28;
  private static final Revision NEWEST_WITH_SESSIONS = Revision.V2025_11_25;

  /**
   * A server of both eras that takes longer to start is spoken to with a session, since it may hold
   * to the era of {@code initialize} once it has seen that.
   */
  private static final Duration PROBE_TIMEOUT = Duration.ofSeconds(2);

  private final Connector connector;
  private final Settings settings;
  private final long start = System.nanoTime();
  private ServerConnection connection;

  Handshake(Connector connector) {
    this.connector = connector;
    settings = connector.settings;
    connection = connector.open();
  }

  ServerConnection perform() {
    try {
      Revision pinned = settings.pinned;
      String reason = "it was asked for";
      ServerDescription server =
          pinned == null
              ? detect()
              : pinned.isStateless()
                  ? stateless(requireNonNull(answerTo(discover(), this::await)), reason)
                  : initialize(pinned, reason);
      // Detection may have replaced the connection.
      connection.established(server);
      return connection;
    } catch (Throwable e) {
      // Close in the background: a child process may take seconds to exit.
      ServerConnection failed = connection;
      Threads.execute(() -> connector.discard(failed));
      throw e;
    }
  }

  private ServerDescription detect() {
    PendingRequests.Pending probe = discover();
    Revision offer = NEWEST_WITH_SESSIONS;
    String reason;
    try {
      JsonObject discovered =
          answerTo(
              probe, connection.channel().answersEveryRequest() ? this::await : this::awaitBriefly);
      if (discovered == null) {
        reason = "server/discover got no answer in time";
      } else if (discovered.strings("supportedVersions").contains(STATELESS.id())) {
        return stateless(discovered, "the server answered server/discover");
      } else {
        reason = "server/discover did not offer " + STATELESS;
        offer =
            requireNonNullElse(newestWithSessions(discovered.strings("supportedVersions")), offer);
      }
    } catch (RpcException e) {
      // Only a stateless server gives these errors, so initialize would not help.
      if (e.code() == RpcException.OVERLOADED
          || e.code() == RpcException.HEADER_MISMATCH
          || e.code() == RpcException.MISSING_CAPABILITY) {
        throw e;
      }
      reason = "server/discover got error " + e.code();
      if (e.code() == RpcException.UNSUPPORTED_REVISION && e.data() instanceof JsonObject data) {
        offer = newestWithSessions(data.strings("supported"));
        if (offer == null) {
          throw offersStateless(e) ? e : noCommonRevision(data.strings("supported"));
        }
      }
    } catch (HttpStatusException e) {
      // These speak of access, load or the URL, and say nothing of the era. A 403 may come from a
      // firewall that allows only the methods it knows; if not, initialize gets one too.
      if (e.status() / 100 == 3
          || e.status() > 501
          || Set.of(401, 407, 408, 429).contains(e.status())) {
        throw e;
      }
      reason = "server/discover got HTTP " + e.status();
    } catch (MalformedReply e) {
      reason = "server/discover got a malformed answer";
    } catch (TransportException e) {
      return restart(e);
    }
    try {
      ServerDescription server = initialize(offer, reason);
      probe.forget();
      return server;
    } catch (RpcException refusal) {
      return afterRefusal(probe, refusal);
    } catch (TransportException e) {
      return restart(e);
    }
  }

  /** Some older servers exit on any request that comes before {@code initialize}. */
  private ServerDescription restart(TransportException cause) {
    if (cause.getCause() instanceof McpException explained) {
      throw explained;
    } else if (connection.isAlive() || cause instanceof HttpStatusException) {
      throw cause;
    }
    ServerConnection dead = connection;
    Threads.execute(() -> connector.discard(dead));
    connection = connector.open();
    return initialize(NEWEST_WITH_SESSIONS, "the server closed the connection on server/discover");
  }

  /** A stateless server that was slow to start has by now answered the probe, or will a new one. */
  private ServerDescription afterRefusal(PendingRequests.Pending probe, RpcException refusal) {
    JsonObject discovered;
    try {
      discovered =
          refusal.code() == RpcException.UNSUPPORTED_REVISION
              ? await(discover())
              : probe.poll(Duration.ofMillis(200));
    } catch (RpcException | MalformedReply e) {
      discovered = null;
    }
    if (discovered == null || !discovered.containsKey("supportedVersions")) {
      throw refusal;
    }
    return stateless(discovered, "the server refused initialize");
  }

  private PendingRequests.Pending discover() {
    return connection.send(
        "server/discover", Meta.add(JsonObject.EMPTY, connection.identity(STATELESS)));
  }

  /** Asks once more if the refusal lists our revision, as the specification advises. */
  private @Nullable JsonObject answerTo(
      PendingRequests.Pending probe, Function<PendingRequests.Pending, @Nullable JsonObject> wait) {
    try {
      return wait.apply(probe);
    } catch (RpcException refusal) {
      if (!offersStateless(refusal)) {
        throw refusal;
      }
      return wait.apply(discover());
    }
  }

  private static boolean offersStateless(RpcException refusal) {
    return refusal.code() == RpcException.UNSUPPORTED_REVISION
        && refusal.data() instanceof JsonObject data
        && data.strings("supported").contains(STATELESS.id());
  }

  private ServerDescription stateless(JsonObject discovered, String reason) {
    if (!discovered.strings("supportedVersions").contains(STATELESS.id())) {
      throw noCommonRevision(discovered.strings("supportedVersions"));
    }
    return describe(
        discovered, discovered.object("_meta").object(Meta.SERVER_INFO), STATELESS, reason);
  }

  private ServerDescription initialize(Revision offer, String reason) {
    JsonObject params =
        JsonObject.of(
            "protocolVersion", offer.id(),
            "capabilities", settings.capabilities(offer),
            "clientInfo", settings.info);
    JsonObject result = await(connection.send("initialize", params));
    String answered = result.string("protocolVersion", "no version");
    Revision agreed = Revision.find(answered);
    if (agreed == null || agreed.isStateless() || (settings.pinned != null && agreed != offer)) {
      throw noCommonRevision(List.of(answered));
    }
    connection.send(new Message.Notification("notifications/initialized", JsonObject.EMPTY));
    return describe(result, result.object("serverInfo"), agreed, reason);
  }

  /** Waits without cancelling, which the protocol forbids for {@code initialize}. */
  private JsonObject await(PendingRequests.Pending request) {
    JsonObject result = request.poll(timeLeft());
    if (result == null) {
      String limit = Threads.describe(settings.connectTimeout);
      throw new McpTimeoutException(
          "%s did not start and answer within %s (connectTimeout)%s"
              .formatted(settings.transport, limit, connection.channel().diagnosis()));
    }
    return result;
  }

  private @Nullable JsonObject awaitBriefly(PendingRequests.Pending probe) {
    return probe.poll(Collections.min(List.of(PROBE_TIMEOUT, timeLeft().dividedBy(2))));
  }

  private Duration timeLeft() {
    return settings.connectTimeout.minusNanos(connection.pending.clock.nanos() - start);
  }

  private McpException noCommonRevision(List<String> offered) {
    Object ours = requireNonNullElse(settings.pinned, Revision.V2024_11_05 + " to " + STATELESS);
    return new McpException(
        "%s speaks MCP %s, but this client speaks %s"
            .formatted(settings.transport, String.join(", ", offered), ours));
  }

  private static ServerDescription describe(
      JsonObject result, JsonObject info, Revision revision, String reason) {
    return new ServerDescription(
        new Implementation(info),
        result.object("capabilities"),
        result.string("instructions", ""),
        revision,
        reason);
  }

  private static @Nullable Revision newestWithSessions(List<String> ids) {
    return Stream.of(Revision.values())
        .filter(revision -> !revision.isStateless() && ids.contains(revision.id()))
        .max(Comparator.naturalOrder())
        .orElse(null);
  }
}
