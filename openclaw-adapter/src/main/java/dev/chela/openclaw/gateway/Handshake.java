package dev.chela.openclaw.gateway;

import static java.util.Objects.requireNonNullElse;

import dev.chela.mcp.protocol.JsonObject;
import java.util.List;
import java.util.Locale;

/** The signed {@code connect} request that answers a Gateway's challenge, and its refusals. */
final class Handshake {
  private static final int PROTOCOL = 4;

  /** The Gateway has a fixed list of client ids and modes. */
  private static final String CLIENT = "cli";

  private static final String ROLE = "operator";

  private Handshake() {}

  static JsonObject params(
      JsonObject challenge,
      GatewayAddress address,
      DeviceKey device,
      List<String> scopes,
      String version) {
    String system = System.getProperty("os.name");
    String family =
        system.startsWith("Windows") ? "Windows" : system.startsWith("Mac") ? "Mac" : "Linux";
    String platform = family.equals("Mac") ? "macos" : family.toLowerCase(Locale.ROOT);
    String nonce = challenge.string("nonce", "");
    String signed =
        String.join(
            "|",
            "v3",
            device.id,
            CLIENT,
            CLIENT,
            ROLE,
            String.join(",", scopes),
            String.valueOf(challenge.get("ts")),
            requireNonNullElse(address.token(), ""),
            nonce,
            platform,
            family.toLowerCase(Locale.ROOT));
    return JsonObject.builder()
        .put("minProtocol", PROTOCOL)
        .put("maxProtocol", PROTOCOL)
        .put(
            "client",
            JsonObject.of(
                "id",
                CLIENT,
                "mode",
                CLIENT,
                "displayName",
                "Chela MCP",
                "version",
                version,
                "platform",
                platform,
                "deviceFamily",
                family))
        .put("caps", List.of("approvals"))
        .put("role", ROLE)
        .put("scopes", scopes)
        .put(
            "auth",
            JsonObject.EMPTY
                .withOptional("token", address.token())
                .withOptional("password", address.password()))
        .put(
            "device",
            JsonObject.of(
                "id",
                device.id,
                "publicKey",
                device.publicKey,
                "signature",
                device.sign(signed),
                "signedAt",
                challenge.get("ts"),
                "nonce",
                nonce))
        .build();
  }

  /** Returns what the Gateway said of a refused request, and what the user can do about it. */
  static GatewayException refusal(JsonObject error) {
    JsonObject details = error.object("details");
    String code = details.string("code", "");
    String said = error.string("message", "The Gateway refused the request");
    if (code.equals("OUTBOUND_DELIVERY_QUEUED") || details.containsKey("partialDelivery")) {
      return new GatewayException(
          (code.isEmpty()
                  ? "Part of the message was delivered"
                  : "The Gateway holds the message, and will deliver it later")
              + ", so do not send it again. "
              + said);
    } else if (code.equals("PAIRING_REQUIRED")) {
      // It goes into a command that the user will paste.
      String request = details.string("requestId", "").replaceAll("[^\\w-]", "");
      return new GatewayException(
          "This device is not paired for the access it asks for. On the Gateway's machine, run: openclaw devices approve "
              + request);
    } else if (code.matches("AUTH_(TOKEN|PASSWORD)_(MISSING|MISMATCH)")) {
      String kind = code.contains("TOKEN") ? "token" : "password";
      return new GatewayException.BadSecret(
          (code.endsWith("MISSING") ? "It needs a " + kind : "It refused the " + kind)
              + ". A flag, or else the config or the environment, must give exactly its gateway.auth."
              + kind
              + "; --url takes only --"
              + kind
              + " or --"
              + kind
              + "-file");
    } else if (error.isTrue("retryable")) {
      return new GatewayException.Busy(
          said, requireNonNullElse(error.number("retryAfterMs"), 0).longValue());
    }
    return new GatewayException(
        code.equals("PROTOCOL_MISMATCH")
            ? "It does not speak protocol " + PROTOCOL + ", which Chela does: " + said
            : said);
  }
}
