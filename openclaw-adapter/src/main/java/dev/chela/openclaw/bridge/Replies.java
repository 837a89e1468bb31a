package dev.chela.openclaw.bridge;

import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.server.ToolException;
import dev.chela.openclaw.gateway.Gateway;
import dev.chela.openclaw.gateway.GatewayException;
import dev.chela.openclaw.gateway.GatewaySocket;
import java.time.Duration;
import java.util.UUID;

/** Sends messages through stored routes, and never one of them twice. */
final class Replies {
  /** Well inside the five minutes for which a Gateway remembers an idempotency key. */
  private static final Duration KEY_LIFE = Duration.ofMinutes(2);

  private static final Duration PATIENCE = Duration.ofSeconds(20);

  private final Gateway gateway;

  Replies(Gateway gateway) {
    this.gateway = gateway;
  }

  /**
   * Returns the Gateway's receipt.
   *
   * @throws ToolException if there is no such route, or it is not known whether the message went
   */
  JsonObject send(String sessionKey, String text) {
    GatewaySocket socket = gateway.socket();
    Chat conversation = Chat.find(socket, sessionKey);
    String key = UUID.randomUUID().toString();
    JsonObject params = conversation.route().with("message", text).with("idempotencyKey", key);
    long start = System.nanoTime();
    try {
      return socket.request("send", params);
    } catch (GatewayException.Unanswered cutOff) {
      String cause = String.valueOf(cutOff.getMessage());
      GatewaySocket next = socket.isOpen() ? socket : gateway.successor(socket, PATIENCE);
      try {
        // A restarted Gateway forgets idempotency keys, so a retry would be delivered twice.
        if (next != null
            && next.isSameProcess(socket)
            && System.nanoTime() - start < KEY_LIFE.toNanos()) {
          return next.request("send", params);
        } else if (next != null
            && ChatMessage.latest(next, conversation.sessionKey(), 200).stream()
                .anyMatch(message -> key.equals(message.json().get("idempotencyKey")))) {
          return JsonObject.of("runId", key, "channel", conversation.channel());
        }
      } catch (GatewayException again) {
        cause = String.valueOf(again.getMessage());
      }
      throw new ToolException(
          "It is uncertain whether the message was delivered, so do not send it again without checking. "
              + cause);
    }
  }

  /** By default all direct chats share one session, whose route leads to whoever wrote last. */
  void tellOwner(String sessionKey, String text) {
    GatewaySocket socket = gateway.socket();
    String key = Chat.find(socket, sessionKey).sessionKey();
    if (key.matches("global|agent:[^:]+:[^:]+")
        && !ChatMessage.latest(socket, key, 200).stream()
            .filter(message -> message.role().equals("user"))
            .reduce((earlier, later) -> later)
            .map(last -> last.notes().isTrue("senderIsOwner"))
            .orElse(false)) {
      throw new ToolException(
          "It was not sent, because "
              + key
              + " is shared, and the owner was not the last to write there. session.dmScope gives each person a session.");
    }
    var unused = send(key, text);
  }
}
