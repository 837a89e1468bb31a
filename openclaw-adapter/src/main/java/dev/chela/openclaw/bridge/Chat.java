package dev.chela.openclaw.bridge;

import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.server.ToolException;
import dev.chela.openclaw.gateway.GatewaySocket;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A conversation, and the route by which OpenClaw reaches it.
 *
 * @param sessionKey what the other tools take as {@code session_key}
 * @param threadId a number or a string
 * @param updatedAt in milliseconds since 1970
 */
record Chat(
    String sessionKey,
    String channel,
    String to,
    @Nullable String accountId,
    @Nullable Object threadId,
    @Nullable String label,
    @Nullable String displayName,
    @Nullable String derivedTitle,
    @Nullable String lastMessagePreview,
    @Nullable Number updatedAt) {

  /** Reads one of the Gateway's sessions. One with no stored route is no conversation. */
  static Optional<Chat> of(String key, JsonObject session) {
    JsonObject route = session.object("deliveryContext");
    JsonObject origin = session.object("origin");
    String channel =
        text(
            route.get("channel"),
            session.get("lastChannel"),
            session.get("channel"),
            origin.get("provider"));
    String to = text(route.get("to"), session.get("lastTo"));
    if (channel == null || to == null) {
      return Optional.empty();
    }
    return Optional.of(
        new Chat(
            key,
            channel.toLowerCase(Locale.ROOT),
            to,
            text(route.get("accountId"), session.get("lastAccountId"), origin.get("accountId")),
            Stream.of(route.get("threadId"), session.get("lastThreadId"), origin.get("threadId"))
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null),
            text(session.get("label")),
            text(session.get("displayName")),
            text(session.get("derivedTitle")),
            text(session.get("lastMessagePreview")),
            session.number("updatedAt")));
  }

  /**
   * Asks the Gateway for a conversation.
   *
   * @throws ToolException if there is no such session, or it has no route
   */
  static Chat find(GatewaySocket socket, String key) {
    JsonObject session =
        socket
            .request(
                "sessions.describe",
                JsonObject.of(
                    "key", key.strip(), "includeDerivedTitles", true, "includeLastMessage", true))
            .object("session");
    Optional<Chat> found = of(session.string("key", key), session);
    if (found.isEmpty()) {
      throw new ToolException(
          "Conversation not found: %s%s. conversations_list gives the session keys."
              .formatted(Json.describe(key), session.isEmpty() ? "" : " has no stored route"));
    }
    return found.get();
  }

  /** Returns the route as the {@code send} method takes it. */
  JsonObject route() {
    return JsonObject.of("sessionKey", sessionKey, "channel", channel, "to", to)
        .withOptional("accountId", accountId)
        .withOptional("threadId", threadId == null ? null : threadId.toString());
  }

  private static @Nullable String text(@Nullable Object... choices) {
    for (Object choice : choices) {
      if (choice instanceof String text && !text.isBlank()) {
        return text.strip();
      }
    }
    return null;
  }
}
