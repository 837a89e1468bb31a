package dev.chela.openclaw.bridge;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.server.Tool;
import dev.chela.openclaw.gateway.Gateway;
import dev.chela.openclaw.gateway.GatewaySocket;
import jakarta.validation.constraints.NotBlank;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The tools for the requests that OpenClaw holds until a person decides. */
final class ApprovalTools {
  private static final String NEEDS_ADMIN =
      "Approvals that an agent or another client asks for are shown only to a bridge that is started with --admin.";

  private final Gateway gateway;
  private final boolean isAdmin;

  ApprovalTools(Gateway gateway, boolean isAdmin) {
    this.gateway = gateway;
    this.isAdmin = isAdmin;
  }

  enum Kind {
    @JsonProperty("exec")
    EXEC,
    @JsonProperty("plugin")
    PLUGIN;

    String method(String verb) {
      return name().toLowerCase(Locale.ROOT) + ".approval." + verb;
    }
  }

  enum Decision {
    @JsonProperty("allow-once")
    ALLOW_ONCE,
    @JsonProperty("allow-always")
    ALLOW_ALWAYS,
    @JsonProperty("deny")
    DENY
  }

  /**
   * A request that waits for a decision.
   *
   * @param request the command or action, and who asks
   * @param expiresAtMs when it is denied if nobody has answered
   */
  record Approval(
      Kind kind, String id, JsonObject request, long createdAtMs, @Nullable Number expiresAtMs) {}

  /**
   * The open approvals, the oldest first.
   *
   * @param note why there may be others
   */
  record Open(List<Approval> approvals, @Nullable String note) {}

  /** Lists the commands and plugin actions that OpenClaw is waiting to have approved. */
  @Tool(name = "permissions_list_open", readOnly = true, openWorld = false)
  Open listOpen() {
    GatewaySocket socket = gateway.socket();
    List<Approval> open = new ArrayList<>();
    for (Kind kind : Kind.values()) {
      for (JsonObject each : socket.list(kind.method("list"))) {
        long created = requireNonNullElse(each.number("createdAtMs"), 0).longValue();
        Number expires = each.number("expiresAtMs");
        open.add(
            new Approval(kind, each.string("id", ""), each.object("request"), created, expires));
      }
    }
    open.sort(Comparator.comparingLong(Approval::createdAtMs));
    return new Open(open, isAdmin ? null : NEEDS_ADMIN);
  }

  record Resolved(JsonObject result) {}

  /**
   * Allows or denies an open approval. What is allowed runs at once on the Gateway's machine.
   *
   * @param kind the approval's kind
   * @param id from permissions_list_open or an event
   * @param decision allow-always also covers later requests for the same thing
   */
  @Tool(
      name = "permissions_respond",
      readOnly = false,
      destructive = true,
      idempotent = true,
      openWorld = true)
  Resolved respond(Kind kind, @NotBlank String id, Decision decision) {
    String said = decision.name().toLowerCase(Locale.ROOT).replace('_', '-');
    return new Resolved(
        gateway
            .socket()
            .request(kind.method("resolve"), JsonObject.of("id", id, "decision", said)));
  }
}
