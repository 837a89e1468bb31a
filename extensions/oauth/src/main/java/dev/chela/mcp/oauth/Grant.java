package dev.chela.mcp.oauth;

import static java.util.Objects.requireNonNullElse;

import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.JsonObject;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Tokens, with all that is needed to renew them: the authorization server that gave them, the
 * client that they were given to, and the resource and scopes that were asked for. A sign-in that
 * is under way is a grant with no tokens yet.
 */
record Grant(JsonObject json) {
  static final String CURRENT = "grant";
  static final String PENDING = "pending";

  private static final int VERSION = 1;
  private static final long MAX_MARGIN_MILLIS = 30_000;

  /** Returns the {@link #CURRENT} or {@link #PENDING} grant of an entry, which may be empty. */
  static Grant in(TokenStore.Entry entry, String slot) {
    if (!entry.json().isEmpty() && !Integer.valueOf(VERSION).equals(entry.json().get("version"))) {
      throw new OAuthException(
          "The stored sign-in has format "
              + Json.describe(entry.json().get("version"))
              + ", which needs a newer Chela");
    }
    return new Grant(entry.json().object(slot));
  }

  /** Returns the entry with this grant in a slot; an empty grant clears it. */
  TokenStore.Entry into(TokenStore.Entry entry, String slot) {
    JsonObject rest =
        entry.json().without("version").withOptional(slot, json.isEmpty() ? null : json);
    return rest.isEmpty()
        ? TokenStore.Entry.EMPTY
        : new TokenStore.Entry(JsonObject.of("version", VERSION).withAll(rest));
  }

  /** Tells one sign-in from another. A refresh keeps it. */
  String id() {
    return json.string("id", "");
  }

  String issuer() {
    return authority().string("issuer", "");
  }

  JsonObject authority() {
    return json.object("authority");
  }

  JsonObject client() {
    return json.object("client");
  }

  String resource() {
    return json.string("resource", "");
  }

  List<String> askedScopes() {
    return json.strings("scopes");
  }

  List<String> grantedScopes() {
    return tokens().containsKey("scopes") ? tokens().strings("scopes") : askedScopes();
  }

  JsonObject tokens() {
    return json.object("tokens");
  }

  /** Returns the header that carries the access token, or an empty string. */
  String authorization() {
    return tokens().isEmpty() ? "" : "Bearer " + tokens().string("access", "");
  }

  @Nullable String refreshToken() {
    return tokens().string("refresh");
  }

  @Nullable Instant expiresAt() {
    return tokens().get("expiresAt") instanceof Number millis
        ? Instant.ofEpochMilli(millis.longValue())
        : null;
  }

  /** A token is renewed a little early, so that it does not expire on its way. */
  boolean isDue() {
    Instant expires = expiresAt();
    long issued = requireNonNullElse(tokens().number("issuedAt"), 0).longValue();
    return expires != null
        && System.currentTimeMillis()
            >= expires.toEpochMilli()
                - Math.min(MAX_MARGIN_MILLIS, (expires.toEpochMilli() - issued) / 10);
  }

  Grant withTokens(@Nullable JsonObject tokens) {
    return new Grant(json.withOptional("tokens", tokens));
  }

  @Override
  public String toString() {
    return "a grant of " + issuer();
  }
}
