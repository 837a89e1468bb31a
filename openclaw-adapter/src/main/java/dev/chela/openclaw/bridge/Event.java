package dev.chela.openclaw.bridge;

import dev.chela.mcp.protocol.JsonObject;
import org.jspecify.annotations.Nullable;

/**
 * Something that happened at the Gateway.
 *
 * @param cursor its place in the queue; give it as after_cursor to get what follows
 * @param type message, exec_approval_requested, exec_approval_resolved, plugin_approval_requested,
 *     plugin_approval_resolved, claude_permission_request, or gap where messages may be missing
 * @param role user or assistant
 * @param text what the message says, or why there is a gap
 * @param raw the Gateway's own event
 */
record Event(
    long cursor,
    String type,
    @Nullable String sessionKey,
    @Nullable Chat conversation,
    @Nullable String messageId,
    @Nullable Number messageSeq,
    @Nullable String role,
    @Nullable String text,
    @Nullable JsonObject raw,
    @Nullable String requestId,
    @Nullable String toolName,
    @Nullable String description,
    @Nullable String inputPreview) {
  static final String GAP = "gap";

  static Event message(long cursor, JsonObject raw) {
    String key = raw.string("sessionKey", "");
    ChatMessage message = new ChatMessage(raw.object("message"));
    return new Event(
        cursor,
        "message",
        key,
        Chat.of(key, raw).orElse(null),
        raw.string("messageId"),
        raw.number("messageSeq"),
        message.role(),
        message.text(),
        raw,
        null,
        null,
        null,
        null);
  }

  static Event approval(long cursor, String gatewayName, JsonObject raw) {
    String type = gatewayName.replace('.', '_');
    return new Event(cursor, type, null, null, null, null, null, null, raw, null, null, null, null);
  }

  static Event permissionRequest(long cursor, JsonObject params) {
    return new Event(
        cursor,
        "claude_permission_request",
        null,
        null,
        null,
        null,
        null,
        null,
        null,
        params.string("request_id"),
        params.string("tool_name"),
        params.string("description"),
        params.string("input_preview"));
  }

  static Event gap(long cursor, @Nullable String sessionKey, String why) {
    return new Event(
        cursor, GAP, sessionKey, null, null, null, null, why, null, null, null, null, null);
  }

  /** A gap that names no conversation may be in any. */
  boolean concerns(@Nullable String wanted) {
    return wanted == null
        || wanted.isBlank()
        || (sessionKey == null ? type.equals(GAP) : sessionKey.equalsIgnoreCase(wanted.strip()));
  }
}
