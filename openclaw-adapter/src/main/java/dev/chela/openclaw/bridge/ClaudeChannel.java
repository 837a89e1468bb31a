package dev.chela.openclaw.bridge;

import static java.util.Objects.requireNonNullElse;

import dev.chela.mcp.protocol.Interceptor;
import dev.chela.mcp.protocol.Invocation;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.RpcException;
import dev.chela.mcp.protocol.internal.logging.Log;
import dev.chela.mcp.protocol.internal.messages.Meta;
import dev.chela.mcp.protocol.internal.threads.Threads;
import dev.chela.mcp.server.McpServer;
import dev.chela.mcp.server.ToolException;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Claude Code's channel: pushes people's messages to it, and the owner's answers to its requests.
 */
final class ClaudeChannel {
  static final String PERMISSION_REQUEST = "notifications/claude/channel/permission_request";

  private static final Pattern ANSWER =
      Pattern.compile("\\s*(yes|no)\\s+([a-km-z]{5})\\s*", Pattern.CASE_INSENSITIVE);
  private static final Duration ANSWER_LIMIT = Duration.ofHours(1);

  private final EventQueue queue;
  private final Replies replies;
  private final Bridge.Options options;

  /** When each request that has not been answered was made. */
  private final Map<String, Long> pending = new ConcurrentHashMap<>();

  private volatile @Nullable McpServer server;

  ClaudeChannel(EventQueue queue, Replies replies, Bridge.Options options) {
    this.queue = queue;
    this.replies = replies;
    this.options = options;
  }

  /** The channel's notifications belong to no request, so they need a session to travel in. */
  void declare(McpServer.Builder builder) {
    if (options.channel() != Bridge.ChannelMode.OFF) {
      builder.capability(
          "experimental",
          JsonObject.of(
              "claude/channel", JsonObject.EMPTY, "claude/channel/permission", JsonObject.EMPTY));
      builder.intercept(this::requireSession);
    }
  }

  void sendThrough(McpServer built) {
    server = built;
  }

  void announce(Event event) {
    Chat from = event.conversation();
    if (options.channel() == Bridge.ChannelMode.OFF) {
      return;
    } else if (from != null && "user".equals(event.role())) {
      JsonObject meta =
          JsonObject.of(
              "session_key",
              from.sessionKey(),
              "channel",
              from.channel(),
              "to",
              from.to(),
              "account_id",
              requireNonNullElse(from.accountId(), ""),
              "thread_id",
              requireNonNullElse(from.threadId(), "").toString(),
              "message_id",
              requireNonNullElse(event.messageId(), ""),
              "sender_is_owner",
              String.valueOf(event.raw() != null && event.raw().isTrue("senderIsOwner")));
      send(
          "",
          JsonObject.of(
              "content", requireNonNullElse(event.text(), "[non-text message]"), "meta", meta));
    } else if (event.type().equals(Event.GAP)) {
      send("", JsonObject.of("content", event.text(), "meta", JsonObject.of("type", Event.GAP)));
    }
  }

  void permissionRequested(JsonObject params) {
    String id = params.string("request_id");
    if (id == null) {
      Log.warn("Ignoring a permission request with no request_id");
      return;
    }
    pending.values().removeIf(ClaudeChannel::hasExpired);
    pending.put(id, System.nanoTime());
    var unused = queue.add(cursor -> Event.permissionRequest(cursor, params));
    String conversation = options.permissionConversation();
    if (conversation != null) {
      String asked =
          "%s: %s\n%s"
              .formatted(
                  params.string("tool_name", ""),
                  params.string("description", ""),
                  params.string("input_preview", ""));
      String question =
          "Claude asks to use:\n%s\nAnswer \"yes %s\" or \"no %2$s\".".formatted(fenced(asked), id);
      Threads.execute(() -> ask(conversation, question));
    }
  }

  /**
   * Passes a message on if it is the owner's answer to an open request, and says whether it was.
   */
  boolean takeAsAnswer(JsonObject payload) {
    ChatMessage message = new ChatMessage(payload.object("message"));
    Matcher answer = ANSWER.matcher(requireNonNullElse(message.text(), ""));
    if (!message.role().equals("user") || !payload.isTrue("senderIsOwner") || !answer.matches()) {
      return false;
    }
    String id = answer.group(2).toLowerCase(Locale.ROOT);
    Long asked = pending.get(id);
    return asked != null
        && !hasExpired(asked)
        && send(
            "/permission",
            JsonObject.of(
                "request_id",
                id,
                "behavior",
                answer.group(1).equalsIgnoreCase("yes") ? "allow" : "deny"))
        && pending.remove(id, asked);
  }

  private void ask(String conversation, String question) {
    try {
      replies.tellOwner(conversation, question);
    } catch (ToolException e) {
      Log.warn("Claude's permission request, for --permission-conversation: " + e.getMessage());
    }
  }

  private boolean send(String kind, JsonObject params) {
    McpServer through = server;
    return through != null && through.notifySessions("notifications/claude/channel" + kind, params);
  }

  /** A client that speaks both eras takes this refusal as the cue to open a session. */
  private JsonObject requireSession(Invocation call, Interceptor.Chain next) {
    if (call.method().equals("server/discover")
        && (options.channel() == Bridge.ChannelMode.ON
            || call.params()
                .object("_meta")
                .object(Meta.CLIENT_INFO)
                .string("name", "")
                .toLowerCase(Locale.ROOT)
                .contains("claude"))) {
      throw RpcException.methodNotFound(call.method());
    }
    return next.proceed(call);
  }

  private static boolean hasExpired(long askedNanos) {
    return System.nanoTime() - askedNanos > ANSWER_LIMIT.toNanos();
  }

  /** Channels render Markdown, and the owner must see the command as it would run. */
  private static String fenced(String text) {
    int longest =
        Pattern.compile("`+")
            .matcher(text)
            .results()
            .mapToInt(run -> run.group().length())
            .max()
            .orElse(0);
    String fence = "`".repeat(Math.max(3, longest + 1));
    return fence + "\n" + text + "\n" + fence;
  }
}
