package dev.chela.openclaw.bridge;

import static java.util.Objects.requireNonNullElse;

import dev.chela.mcp.protocol.JsonObject;
import dev.chela.openclaw.gateway.GatewaySocket;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An entry of a conversation's transcript. */
record ChatMessage(JsonObject json) {
  /** Returns a conversation's latest messages, the oldest first. */
  static List<ChatMessage> latest(GatewaySocket socket, String sessionKey, int limit) {
    return socket
        .request("sessions.get", JsonObject.of("key", sessionKey, "limit", limit))
        .objects("messages", ChatMessage::new);
  }

  /** Returns the Gateway's answer: a message as people are shown it, or why there is none. */
  static JsonObject lookUp(GatewaySocket socket, String sessionKey, String id) {
    return socket.request(
        "chat.message.get", JsonObject.of("sessionKey", sessionKey, "messageId", id));
  }

  /** Returns what OpenClaw has noted beside the message itself. */
  JsonObject notes() {
    return json.object("__openclaw");
  }

  String id() {
    return json.string("id", notes().string("id", ""));
  }

  String role() {
    return json.string("role", "");
  }

  /**
   * Returns when the Gateway stored it. Its {@code timestamp} is the channel's, and may be older.
   */
  long storedAt() {
    return requireNonNullElse(
            notes().number("recordTimestampMs"), requireNonNullElse(json.number("timestamp"), 0))
        .longValue();
  }

  @Nullable String text() {
    return blocks()
        .filter(block -> "text".equals(block.get("type")))
        .map(block -> block.string("text", ""))
        .reduce((first, next) -> first + "\n" + next)
        .orElse(json.string("content"));
  }

  List<JsonObject> attachments() {
    return Stream.concat(
            blocks().filter(block -> !"text".equals(block.get("type"))),
            notes().objects("media", media -> media).stream()
                .filter(
                    media ->
                        Stream.of("path", "url", "contentType", "kind")
                            .anyMatch(key -> !media.string(key, "").matches("|unknown")))
                .map(
                    media ->
                        JsonObject.of(
                            "type",
                            "openclaw_media",
                            "media",
                            media.with("transcribed", media.isTrue("transcribed")))))
        .toList();
  }

  private Stream<JsonObject> blocks() {
    return json.objects("content", block -> block).stream();
  }
}
