package dev.chela.mcp.oauth;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.chela.mcp.http.HttpTransport;
import dev.chela.mcp.protocol.McpException;
import java.net.URI;
import java.security.PrivateKey;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Signs in to one MCP server, and keeps its tokens fresh. Safe for any thread.
 *
 * <pre>{@code
 * OAuthClient oauth = OAuthClient.builder(url).onSignIn(page -> System.out.println("Open " + page)).build();
 * McpClient client = McpClient.connect(oauth.transport());
 * }</pre>
 */
public final class OAuthClient {
  private final Grants grants;
  private final Authorizer authorizer;

  private OAuthClient(ClientSettings settings) {
    grants = new Grants(settings);
    authorizer = new Authorizer(grants);
  }

  /** Starts describing a client of the MCP server at a URL. */
  public static Builder builder(URI server) {
    return builder(HttpTransport.to(server));
  }

  /** Starts describing a client. The transport's proxy and trust serve for OAuth too. */
  public static Builder builder(HttpTransport transport) {
    return new Builder(transport);
  }

  /** Returns the transport to the server, with these credentials. */
  public HttpTransport transport() {
    return grants.transport.credentials(authorizer);
  }

  /**
   * Starts signing in, whether or not there are tokens. Those stay until it is finished.
   *
   * @throws McpException if the authorization server cannot be found, or refuses this client
   */
  public SignIn startSignIn() {
    return authorizer.startSignIn();
  }

  /**
   * Finishes the latest sign-in that any process started with the same store.
   *
   * @param codeOrUrl the whole URL that the browser was sent to; the code alone will do unless the
   *     provider declares that it sends {@code iss}
   * @throws OAuthException if it is refused; the user can paste again
   */
  public void finishSignIn(String codeOrUrl) {
    new CodeFlow(grants).finish(codeOrUrl);
  }

  /** Deletes the tokens, and returns whether the authorization server has revoked them too. */
  public boolean signOut() {
    return grants.signOut();
  }

  /** Returns what the store holds, without asking any server; empty if there are no tokens. */
  public Optional<Status> status() {
    Grant grant = grants.read(Grant.CURRENT);
    return grant.tokens().isEmpty()
        ? Optional.empty()
        : Optional.of(
            new Status(
                grant.issuer(),
                grant.grantedScopes(),
                grant.expiresAt(),
                grants.settings.withoutUser || grant.refreshToken() != null));
  }

  /**
   * A sign-in that has been finished.
   *
   * @param issuer the authorization server
   * @param scopes what it granted
   * @param expiresAt when the access token runs out, or null if it did not say
   * @param isRenewable whether a new one can be had without the user
   */
  public record Status(
      String issuer, List<String> scopes, @Nullable Instant expiresAt, boolean isRenewable) {}

  /** Describes a client. With no ID and no metadata document, it registers itself. */
  public static final class Builder {
    private final ClientSettings settings;

    private Builder(HttpTransport transport) {
      settings = new ClientSettings(requireNonNull(transport));
    }

    /** Sets where tokens are kept; the default is in memory. */
    public Builder store(TokenStore store) {
      settings.store = requireNonNull(store);
      return this;
    }

    /** Keeps these tokens apart from those of other accounts at the same URL in the same store. */
    public Builder account(String name) {
      settings.account = requireNonNull(name);
      return this;
    }

    /**
     * Signs in when a request needs it. The handler shows or opens the URL, and the request waits
     * for up to five minutes. Without one, such a request throws {@link SignInRequiredException}.
     */
    public Builder onSignIn(Consumer<URI> showUrl) {
      settings.browser = requireNonNull(showUrl);
      return this;
    }

    /**
     * Sets what {@link SignInRequiredException} tells the user to do, such as the command to run.
     */
    public Builder signInAdvice(String sentence) {
      settings.advice = requireNonNull(sentence);
      return this;
    }

    /**
     * Sets the name that the user is shown when the client registers itself; the default is Chela.
     */
    public Builder clientName(String name) {
      settings.clientName = requireNonNull(name);
      return this;
    }

    /**
     * Uses a client that you registered. A public one has no secret, and a secret is never stored.
     */
    public Builder client(String id, @Nullable String secret) {
      return client(new ClientIdentity(id, requireNonNullElse(secret, ""), "", null, null));
    }

    /**
     * Uses a client that you registered, which proves itself with a JWT signed by an RSA or EC key.
     */
    public Builder client(String id, PrivateKey key, @Nullable String keyId) {
      return client(new ClientIdentity(id, "", "", requireNonNull(key), keyId));
    }

    /** Gets tokens for the {@link #client} itself, with no user (the client credentials grant). */
    public Builder withoutUser() {
      settings.withoutUser = true;
      return this;
    }

    /** Uses the URL of a client ID metadata document as the ID, where the provider takes one. */
    public Builder clientMetadata(URI document) {
      if (!"https".equals(document.getScheme())
          || requireNonNullElse(document.getPath(), "").length() < 2) {
        throw new IllegalArgumentException(
            "clientMetadata takes an https URL with a path, but got " + document);
      }
      settings.metadataDocument = document;
      return this;
    }

    /**
     * Accepts this authorization server alone. Set it with a {@link #client}, whose credentials
     * otherwise go to the first one that the MCP server names.
     */
    public Builder issuer(URI issuer) {
      settings.issuer = HttpTransport.to(issuer).uri();
      return this;
    }

    /** Sets the redirect URI; the default is {@code /callback} at a free port of 127.0.0.1. */
    public Builder redirectUri(URI redirect) {
      if (!"https".equals(redirect.getScheme())
          && !("http".equals(redirect.getScheme()) && UrlGuard.isLoopback(redirect))) {
        throw new IllegalArgumentException(
            "redirectUri takes an https or a loopback URL, but got " + redirect);
      }
      settings.redirect = redirect;
      return this;
    }

    /** Asks for these scopes at first, in place of those that the server suggests. */
    public Builder scopes(String... scopes) {
      settings.scopes = Challenge.words(String.join(" ", scopes));
      return this;
    }

    /** Returns the client. It makes no request until it is used. */
    public OAuthClient build() {
      if (settings.withoutUser
          && (settings.client == null
              || (settings.client.secret().isEmpty() && settings.client.key() == null))) {
        throw new IllegalStateException("withoutUser() needs a client with a secret or a key");
      }
      return new OAuthClient(settings.copy());
    }

    private Builder client(ClientIdentity client) {
      if (client.id().isBlank()) {
        throw new IllegalArgumentException("The client ID is empty");
      }
      settings.client = client;
      return this;
    }
  }
}
