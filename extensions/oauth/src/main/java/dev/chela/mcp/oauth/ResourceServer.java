package dev.chela.mcp.oauth;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.chela.mcp.http.HttpTransport;
import dev.chela.mcp.protocol.AccessException;
import dev.chela.mcp.protocol.Authenticator;
import dev.chela.mcp.protocol.Caller;
import dev.chela.mcp.protocol.JsonObject;
import java.net.URI;
import java.security.MessageDigest;
import java.time.InstantSource;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Protects a server with the access tokens of an authorization server.
 *
 * <pre>{@code
 * McpServer.builder("notes", "1.0").authenticate(ResourceServer.builder(issuer, publicUrl).build())
 * }</pre>
 */
public final class ResourceServer implements Authenticator {
  private static final int MAX_REMEMBERED = 10_000;
  private static final int MAX_TOKEN_LENGTH = 16 << 10;
  private static final int MIN_STATIC_TOKEN_LENGTH = 16;

  private record Known(Caller caller, long until) {}

  private final InstantSource clock;
  private final TokenCheck check;
  private final String scopeClaim;
  private final List<String> requiredScopes;
  private final Map<String, List<String>> implied;
  private final JsonObject metadata;
  private final String metadataUrl;
  private final Map<String, Known> known = new ConcurrentHashMap<>();

  private ResourceServer(Builder builder) {
    clock = builder.clock;
    check =
        new TokenCheck(
            builder.issuer,
            requireNonNullElse(builder.audience, builder.publicUrl.toString()),
            builder.introspector,
            clock);
    scopeClaim = builder.scopeClaim;
    requiredScopes = builder.requiredScopes;
    implied = Map.copyOf(builder.implied);
    metadata =
        JsonObject.of("resource", builder.publicUrl.toString())
            .with("authorization_servers", List.of(builder.issuer.uri().toString()))
            .with("bearer_methods_supported", List.of("header"))
            .withOptional(
                "scopes_supported",
                builder.offeredScopes().isEmpty() ? null : builder.offeredScopes());
    metadataUrl = Discovery.wellKnown(builder.publicUrl, Discovery.RESOURCE_METADATA);
  }

  /**
   * Starts describing the protection. By default tokens are JWTs, checked with the issuer's keys.
   *
   * @param issuer the authorization server, exactly as its tokens name it
   * @param publicUrl this MCP endpoint, as clients reach it. It is never taken from a request
   */
  public static Builder builder(URI issuer, URI publicUrl) {
    return new Builder(HttpTransport.to(issuer), publicUrl);
  }

  /**
   * Like {@link #builder(URI, URI)}, for an issuer that is reached through a proxy or with its own
   * trust.
   */
  public static Builder builder(HttpTransport issuer, URI publicUrl) {
    return new Builder(issuer, publicUrl);
  }

  /**
   * Returns protection by one fixed bearer token, for simple set-ups. Whoever has it has every
   * scope.
   *
   * @throws IllegalArgumentException if it is under 16 characters
   */
  public static Authenticator staticToken(String token) {
    if (!token.matches("[!-~]{" + MIN_STATIC_TOKEN_LENGTH + ",}")) {
      throw new IllegalArgumentException(
          "A static token needs at least "
              + MIN_STATIC_TOKEN_LENGTH
              + " ASCII characters, and no spaces or line breaks");
    }
    byte[] expected = token.getBytes(UTF_8);
    Caller holder = new Caller("token", Set.of(), true, JsonObject.EMPTY);
    return new Authenticator() {
      @Override
      public @Nullable Caller remembered(String authorization) {
        return MessageDigest.isEqual(bearerToken(authorization).getBytes(UTF_8), expected)
            ? holder
            : null;
      }

      @Override
      public Caller authenticate(@Nullable String authorization) {
        if (authorization == null || remembered(authorization) == null) {
          throw AccessException.unauthenticated(
              authorization == null || bearerToken(authorization).isEmpty()
                  ? "This server needs the header Authorization: Bearer TOKEN"
                  : "The token is wrong");
        }
        return holder;
      }
    };
  }

  @Override
  public @Nullable Caller remembered(String authorization) {
    Known seen = known.get(authorization);
    return seen != null && seen.until > clock.millis() ? seen.caller : null;
  }

  @Override
  public Caller authenticate(@Nullable String authorization) {
    String token = bearerToken(requireNonNullElse(authorization, ""));
    if (authorization == null || token.isEmpty()) {
      throw AccessException.unauthenticated("This server needs a bearer token");
    } else if (token.length() > MAX_TOKEN_LENGTH) {
      throw AccessException.unauthenticated(
          "The token is over the limit of " + MAX_TOKEN_LENGTH + " characters");
    }
    JsonObject claims = check.claims(token);
    String name = CallerName.of(claims);
    Object scopes =
        scopeClaim.isEmpty()
            ? claims.getOrDefault("scope", claims.get("scp"))
            : claims.get(scopeClaim);
    Caller caller = new Caller(name, withImplied(Challenge.words(scopes)), false, claims);
    if (!caller.hasScopes(requiredScopes)) {
      throw AccessException.insufficientScope(requiredScopes);
    }
    remember(authorization, new Known(caller, check.trustedUntil(claims)));
    return caller;
  }

  @Override
  public String challenge(AccessException refusal, boolean hadCredentials) {
    boolean lacksScope = !refusal.neededScopes().isEmpty();
    Map<String, String> parameters = new LinkedHashMap<>();
    if (hadCredentials) {
      parameters.put("error", lacksScope ? "insufficient_scope" : "invalid_token");
      parameters.put("error_description", String.valueOf(refusal.getMessage()));
    }
    // Everything that the request needs, for clients that do not add to what they had.
    List<String> scopes =
        lacksScope
            ? Stream.concat(requiredScopes.stream(), refusal.neededScopes().stream())
                .distinct()
                .toList()
            : metadata.strings("scopes_supported");
    if (!scopes.isEmpty()) {
      parameters.put("scope", String.join(" ", scopes));
    }
    parameters.put("resource_metadata", metadataUrl);
    return new Challenge(parameters).format();
  }

  @Override
  public JsonObject metadata() {
    return metadata;
  }

  private Set<String> withImplied(List<String> granted) {
    Set<String> all = new HashSet<>();
    for (Deque<String> open = new ArrayDeque<>(granted); !open.isEmpty(); ) {
      String scope = open.remove();
      if (all.add(scope)) {
        open.addAll(implied.getOrDefault(scope, List.of()));
      }
    }
    return all;
  }

  private void remember(String authorization, Known seen) {
    // Starting over costs each active token one more check, and needs no bookkeeping on a hit.
    if (known.size() >= MAX_REMEMBERED) {
      known.clear();
    }
    known.put(authorization, seen);
  }

  private static String bearerToken(String authorization) {
    return authorization.regionMatches(true, 0, "Bearer ", 0, 7)
        ? authorization.substring(7).strip()
        : "";
  }

  /** Describes the protection. Each setter checks its value at once. */
  public static final class Builder {
    private final HttpTransport issuer;
    private final URI publicUrl;
    private final Map<String, List<String>> implied = new HashMap<>();
    private @Nullable String audience;
    private InstantSource clock = InstantSource.system();
    private String scopeClaim = "";
    private List<String> requiredScopes = List.of();
    private List<String> suggestedScopes = List.of();
    private @Nullable ClientIdentity introspector;

    private Builder(HttpTransport issuer, URI publicUrl) {
      if (!"https".equalsIgnoreCase(issuer.uri().getScheme())
          && !UrlGuard.isLoopback(issuer.uri())) {
        throw new IllegalArgumentException(
            "The issuer must be an https or a loopback URL, but was " + issuer);
      }
      this.issuer = issuer;
      this.publicUrl = HttpTransport.to(publicUrl).uri();
    }

    /** Sets what a token's {@code aud} must include; the default is the public URL. */
    public Builder audience(String audience) {
      if (audience.isBlank()) {
        throw new IllegalArgumentException("The audience is empty");
      }
      this.audience = audience;
      return this;
    }

    /** Sets the claim that lists scopes; the default is {@code scope}, or else {@code scp}. */
    public Builder scopeClaim(String claim) {
      scopeClaim = requireNonNull(claim);
      return this;
    }

    /** Refuses every request whose token lacks one of these scopes. */
    public Builder requireScopes(String... scopes) {
      requiredScopes = Challenge.words(String.join(" ", scopes));
      return this;
    }

    /**
     * Tells clients to ask for these scopes too when they sign in, so that they see what needs
     * them.
     */
    public Builder suggestScopes(String... scopes) {
      suggestedScopes = Challenge.words(String.join(" ", scopes));
      return this;
    }

    /** Counts a token that has a broad scope as having these narrower ones too. */
    public Builder scopeImplies(String broad, String... narrower) {
      implied.put(broad, Challenge.words(String.join(" ", narrower)));
      return this;
    }

    /** Asks the issuer about each token (RFC 7662), as this client. That suits opaque tokens. */
    public Builder introspect(String clientId, String clientSecret) {
      if (clientId.isBlank() || clientSecret.isBlank()) {
        throw new IllegalArgumentException("Introspection needs a client ID and a secret");
      }
      introspector = new ClientIdentity(clientId, clientSecret, "", null, null);
      return this;
    }

    /** Sets the clock by which tokens expire, if the server has been given one. */
    public Builder clock(InstantSource clock) {
      this.clock = requireNonNull(clock);
      return this;
    }

    /** Returns the protection. The issuer is first contacted when a token arrives. */
    public ResourceServer build() {
      return new ResourceServer(this);
    }

    private List<String> offeredScopes() {
      return Stream.concat(requiredScopes.stream(), suggestedScopes.stream()).distinct().toList();
    }
  }
}
