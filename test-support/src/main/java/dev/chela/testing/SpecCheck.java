package dev.chela.testing;

import static java.util.Objects.requireNonNullElse;

import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.Message;
import dev.chela.mcp.protocol.Revision;
import dev.chela.mcp.protocol.internal.messages.Meta;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Follows one conversation, and checks messages against the schema of the revision in use. */
public final class SpecCheck {
  private static final Map<String, String> RESULT_TYPES =
      Map.ofEntries(
          Map.entry("initialize", "InitializeResult"),
          Map.entry("server/discover", "DiscoverResult"),
          Map.entry("subscriptions/listen", "SubscriptionsListenResult"),
          Map.entry("tools/list", "ListToolsResult"),
          Map.entry("tools/call", "CallToolResult"),
          Map.entry("resources/list", "ListResourcesResult"),
          Map.entry("resources/templates/list", "ListResourceTemplatesResult"),
          Map.entry("resources/read", "ReadResourceResult"),
          Map.entry("prompts/list", "ListPromptsResult"),
          Map.entry("prompts/get", "GetPromptResult"),
          Map.entry("completion/complete", "CompleteResult"),
          Map.entry("elicitation/create", "ElicitResult"),
          Map.entry("sampling/createMessage", "CreateMessageResult"),
          Map.entry("roots/list", "ListRootsResult"));

  private final Set<String> checkedSenders;
  private final Map<String, Message.Request> requests = new HashMap<>();
  private final List<String> faults = new ArrayList<>();
  private Revision revision = Revision.V2026_07_28;

  /** Checks what these ends send: "Client", "Server" or both. */
  public SpecCheck(String... senders) {
    checkedSenders = Set.of(senders);
  }

  public synchronized List<String> faults() {
    return List.copyOf(faults);
  }

  public synchronized void sent(String sender, Message message) {
    if (message instanceof Message.Batch batch) {
      check(sender, revision, "JSONRPCMessage", batch.toJson());
      batch.messages().forEach(member -> sent(sender, member));
    } else if (message instanceof Message.Request request) {
      requests.put(sender + Json.write(request.id()), request);
      // What an extension defines is not in the core schema.
      boolean core = RESULT_TYPES.containsKey(request.method());
      check(
          sender,
          revisionOf(request),
          core ? sender + "Request" : "JSONRPCRequest",
          request.toJson());
    } else if (message instanceof Message.Notification news) {
      check(
          sender,
          revision,
          news.method().equals("notifications/tasks")
              ? "JSONRPCNotification"
              : sender + "Notification",
          message.toJson());
    } else if (message instanceof Message.Result result) {
      answered(sender, result);
    } else if (message instanceof Message.Failure failure) {
      // The older schemas have no form for an error whose request's id could not be read.
      check(
          sender,
          failure.id() == null ? Revision.V2026_07_28 : revision,
          "JSONRPCMessage",
          failure.toJson());
    }
  }

  private void answered(String sender, Message.Result answer) {
    Message.Request request =
        requests.get((sender.equals("Client") ? "Server" : "Client") + Json.write(answer.id()));
    if (request == null) {
      faults.add("An answer to no request: " + answer);
      return;
    }
    Revision used = revisionOf(request);
    if (request.method().equals("initialize")) {
      revision =
          requireNonNullElse(Revision.find(answer.result().string("protocolVersion")), revision);
      used = revision;
    }
    String type =
        switch (answer.result().string("resultType", "complete")) {
          case "complete" -> RESULT_TYPES.getOrDefault(request.method(), "Result");
          case "input_required" -> "InputRequiredResult";
          default -> "Result";
        };
    check(sender, used, type, answer.result());
  }

  private Revision revisionOf(Message.Request request) {
    String named =
        request
            .params()
            .object("_meta")
            .string(Meta.REVISION, request.params().string("protocolVersion", ""));
    Revision fallback =
        request.method().equals("ping") && revision.isStateless() ? Revision.V2025_11_25 : revision;
    return requireNonNullElse(Revision.find(named), fallback);
  }

  private void check(String sender, Revision used, String type, Object json) {
    if (checkedSenders.contains(sender)) {
      faults.addAll(SpecSchemas.faults(used, type, json));
    }
  }
}
