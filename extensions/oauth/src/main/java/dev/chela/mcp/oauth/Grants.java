package dev.chela.mcp.oauth;

import static java.util.Objects.requireNonNull;

import com.nimbusds.oauth2.sdk.ClientCredentialsGrant;
import com.nimbusds.oauth2.sdk.RefreshTokenGrant;
import com.nimbusds.oauth2.sdk.token.BearerAccessToken;
import com.nimbusds.oauth2.sdk.token.RefreshToken;
import dev.chela.mcp.http.HttpTransport;
import dev.chela.mcp.http.internal.connecting.PlainHttp;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.McpException;
import dev.chela.mcp.protocol.internal.logging.Log;
import java.net.URI;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** One server's entry in the token store: renews it, and revokes it. */
final class Grants {
  /** How soon a sign-in or sign-out by another process is noticed. */
  private static final long REREAD_NANOS = 1_000_000_000;

  private record Seen(Grant grant, long at) {}

  final ClientSettings settings;

  /** The user's transport, whose connections the guard sees. */
  final HttpTransport transport;

  final PlainHttp http;
  private final UrlGuard guard;
  private final String key;
  private volatile @Nullable Seen seen;

  Grants(ClientSettings settings) {
    this.settings = settings;
    URI server = settings.transport.uri();
    guard = new UrlGuard(settings.transport, settings.issuer);
    transport = settings.transport.resolver(guard);
    http = new PlainHttp(transport.proxy(), transport.tls(), guard::resolve);
    // The key keeps apart the tokens of each client and issuer, and of a machine and a user.
    String owner =
        (settings.client == null
                ? ""
                : (settings.withoutUser ? " as " : " through ") + settings.client)
            + (settings.issuer == null ? "" : " at " + settings.issuer);
    key =
        UrlGuard.origin(server)
            + server.getRawPath()
            + (server.getRawQuery() == null ? "" : "?" + server.getRawQuery())
            + " "
            + settings.account
            + owner;
  }

  Grant recent() {
    Seen last = seen;
    return last != null && System.nanoTime() - last.at < REREAD_NANOS
        ? last.grant
        : read(Grant.CURRENT);
  }

  Grant read(String slot) {
    return Grant.in(note(settings.store.read(key)), slot);
  }

  Grant update(UnaryOperator<TokenStore.Entry> change) {
    return Grant.in(note(settings.store.update(key, change)), Grant.CURRENT);
  }

  Authority authority(JsonObject metadata) {
    return new Authority(metadata, http, guard);
  }

  /** Finds the authorization server. A client that the user registered stays with its first one. */
  Discovery.Found discover(Challenge challenge) {
    Grant before = read(Grant.CURRENT);
    String pinned = settings.issuer == null ? null : settings.issuer.toString();
    Discovery.Found found =
        new Discovery(http, guard)
            .find(
                settings.transport.uri(),
                challenge,
                pinned,
                before.json().isEmpty() ? null : before.issuer());
    if (pinned == null && isOfGivenClient(before) && !before.issuer().equals(found.issuer())) {
      throw new OAuthException(
          "Client "
              + settings.client
              + " belongs to "
              + before.issuer()
              + ", but the server now names "
              + found.issuer()
              + ". Its credentials were not sent there. Sign out first if the change is meant");
    }
    return found;
  }

  /** The user's own secret is never stored, so it comes from the settings each time. */
  ClientIdentity identity(Grant grant) {
    return isOfGivenClient(grant)
        ? requireNonNull(settings.client)
        : ClientIdentity.from(grant.client());
  }

  /**
   * Renews the tokens, unless someone else has replaced the stale ones meanwhile. Returns the
   * grant, which has no tokens if the authorization server has withdrawn them.
   */
  Grant renew(String stale) {
    return update(
        entry -> {
          Grant grant = Grant.in(entry, Grant.CURRENT);
          boolean renewable =
              !grant.tokens().isEmpty() && (settings.withoutUser || grant.refreshToken() != null);
          return renewable && grant.authorization().equals(stale)
              ? renewed(grant).into(entry, Grant.CURRENT)
              : entry;
        });
  }

  /** Gets a token for the client itself. */
  void signInWithoutUser(Discovery.Found found, List<String> scopes) {
    JsonObject client = JsonObject.of("client_id", requireNonNull(settings.client).id());
    Grant grant = new Grant(found.newGrant(scopes).with("client", client));
    update(entry -> renewed(grant).into(entry, Grant.CURRENT));
  }

  /** Deletes the entry, and returns whether the authorization server revoked the tokens too. */
  boolean signOut() {
    AtomicReference<Grant> forgotten = new AtomicReference<>();
    update(
        entry -> {
          forgotten.set(Grant.in(entry, Grant.CURRENT));
          return TokenStore.Entry.EMPTY;
        });
    return revoke(requireNonNull(forgotten.get()));
  }

  /** Returns whether the authorization server has revoked a grant that is no longer stored. */
  boolean revoke(Grant grant) {
    Authority authority = authority(grant.authority());
    if (grant.tokens().isEmpty() || !authority.has("revocation_endpoint")) {
      return false;
    }
    boolean revoked = false;
    try {
      if (grant.refreshToken() != null) {
        authority.revoke(new RefreshToken(grant.refreshToken()), identity(grant));
        revoked = true;
      }
      authority.revoke(new BearerAccessToken(grant.tokens().string("access", "")), identity(grant));
      return true;
    } catch (McpException e) {
      // A signed access token often cannot be revoked, and simply runs out.
      if (!revoked) {
        Log.warn("The tokens were deleted here, but not revoked: " + e.getMessage());
      }
      return revoked;
    }
  }

  private Grant renewed(Grant grant) {
    Authority authority = authority(grant.authority());
    if (settings.withoutUser) {
      return grant.withTokens(
          authority.tokens(
              new ClientCredentialsGrant(),
              identity(grant),
              grant.resource(),
              grant.askedScopes()));
    }
    try {
      JsonObject fresh =
          authority.tokens(
              new RefreshTokenGrant(new RefreshToken(grant.refreshToken())),
              identity(grant),
              grant.resource(),
              List.of());
      // What the answer leaves out stays as it was, except for the old token's expiry.
      return grant.withTokens(grant.tokens().without("expiresAt").withAll(fresh));
    } catch (OAuthException e) {
      // A wrong secret in the settings is no reason to throw good tokens away.
      boolean clientIsGone =
          e.error().matches("invalid_client|unauthorized_client")
              && grant.json().isTrue("registered");
      if (clientIsGone || e.error().equals("invalid_grant")) {
        return grant.withTokens(null);
      }
      throw e;
    }
  }

  private boolean isOfGivenClient(Grant grant) {
    return settings.client != null && settings.client.id().equals(grant.client().get("client_id"));
  }

  private TokenStore.Entry note(TokenStore.Entry entry) {
    seen = new Seen(Grant.in(entry, Grant.CURRENT), System.nanoTime());
    return entry;
  }
}
