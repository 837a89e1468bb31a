package dev.chela.mcp.oauth;

import static java.util.Objects.requireNonNullElse;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JOSEObjectType;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.KeySourceException;
import com.nimbusds.jose.jwk.source.JWKSource;
import com.nimbusds.jose.jwk.source.JWKSourceBuilder;
import com.nimbusds.jose.jwk.source.RateLimitReachedException;
import com.nimbusds.jose.proc.BadJOSEException;
import com.nimbusds.jose.proc.DefaultJOSEObjectTypeVerifier;
import com.nimbusds.jose.proc.JWSVerificationKeySelector;
import com.nimbusds.jose.proc.SecurityContext;
import com.nimbusds.jose.util.Resource;
import com.nimbusds.jwt.SignedJWT;
import com.nimbusds.jwt.proc.DefaultJWTProcessor;
import dev.chela.mcp.http.HttpTransport;
import dev.chela.mcp.http.internal.connecting.PlainHttp;
import dev.chela.mcp.protocol.AccessException;
import dev.chela.mcp.protocol.JsonException;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.McpException;
import dev.chela.mcp.protocol.TransportException;
import java.io.IOException;
import java.net.URI;
import java.text.ParseException;
import java.time.InstantSource;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Gets an access token's claims, by its signature or from the issuer, and checks them. */
final class TokenCheck {
  /** The issuer's clock may be ahead of ours. Expiry gets no such allowance. */
  private static final long SKEW_MILLIS = 60_000;

  /** How long a withdrawn key, or a revoked token, may still be taken for good. */
  private static final long KEY_TRUST_MILLIS = 300_000;

  private static final long INTROSPECTION_TRUST_MILLIS = 30_000;

  /** Tokens with made-up key ids must not turn into a flood of requests to the issuer. */
  private static final long KEY_FETCH_INTERVAL_MILLIS = 2000;

  private static final long KEY_OUTAGE_MILLIS = 3_600_000;

  private final String issuer;
  private final String audience;
  private final @Nullable ClientIdentity introspector;
  private final InstantSource clock;
  private final PlainHttp http;
  private final UrlGuard guard;

  @GuardedBy("this")
  private @Nullable Authority authority;

  @GuardedBy("this")
  private @Nullable TransportException lastOutage;

  @GuardedBy("this")
  private long lastAttempt;

  private volatile boolean hasKeys;

  @GuardedBy("this")
  private @Nullable DefaultJWTProcessor<SecurityContext> signatures;

  TokenCheck(
      HttpTransport issuer,
      String audience,
      @Nullable ClientIdentity introspector,
      InstantSource clock) {
    this.clock = clock;
    this.issuer = issuer.uri().toString();
    this.audience = audience;
    this.introspector = introspector;
    guard = new UrlGuard(issuer, null);
    http = new PlainHttp(issuer.proxy(), issuer.tls(), guard::resolve);
  }

  /**
   * Returns the claims of a token that is good for this server now.
   *
   * @throws AccessException if it is not
   * @throws TransportException if that cannot be told
   */
  JsonObject claims(String token) {
    JsonObject claims;
    try {
      claims = introspector == null ? verified(token) : authority().introspect(token, introspector);
    } catch (OAuthException e) {
      throw new TransportException(String.valueOf(e.getMessage()));
    }
    boolean isJwt = introspector == null;
    long now = clock.millis();
    require(isJwt || claims.isTrue("active"), "is not active");
    require(
        Objects.equals(claims.get("iss"), authority().issuer())
            || (!isJwt && !claims.containsKey("iss")),
        "is from another issuer");
    require(
        audience.equals(claims.get("aud")) || claims.list("aud").contains(audience),
        "is not for " + audience);
    require(!isJwt || claims.number("exp") != null, "has no expiry");
    require(millis(claims, "exp", Long.MAX_VALUE) > now, "has expired");
    require(millis(claims, "nbf", 0) <= now + SKEW_MILLIS, "is not valid yet");
    // A token that is bound to a key needs a proof, which is not checked here.
    require(
        !claims.containsKey("cnf")
            && (isJwt || claims.string("token_type", "bearer").matches("(?i)bearer|access_token")),
        "is not a bearer access token");
    return claims;
  }

  /** Returns until when a token with these claims may be taken for good without another check. */
  long trustedUntil(JsonObject claims) {
    return Math.min(
        millis(claims, "exp", Long.MAX_VALUE),
        clock.millis() + (introspector == null ? KEY_TRUST_MILLIS : INTROSPECTION_TRUST_MILLIS));
  }

  private JsonObject verified(String token) {
    try {
      SignedJWT jwt = SignedJWT.parse(token);
      signatures().process(jwt, null);
      return JsonObject.parse(jwt.getPayload().toString());
    } catch (ParseException | JsonException e) {
      throw AccessException.unauthenticated("The token is not a signed JWT");
    } catch (KeySourceException e) {
      if (e instanceof RateLimitReachedException && hasKeys) {
        throw AccessException.unauthenticated("The token is not signed by a key of the issuer's");
      }
      throw new TransportException(
          "The keys of %s cannot be fetched: %s"
              .formatted(issuer, requireNonNullElse(e.getCause(), e).getMessage()));
    } catch (BadJOSEException | JOSEException e) {
      throw AccessException.unauthenticated(
          "The token is not an access token signed by a key of the issuer's");
    }
  }

  private synchronized Authority authority() {
    if (authority == null
        && lastOutage != null
        && Math.abs(clock.millis() - lastAttempt) < KEY_FETCH_INTERVAL_MILLIS) {
      throw lastOutage;
    } else if (authority == null) {
      try {
        authority = new Authority(new Discovery(http, guard).authority(issuer), http, guard);
      } catch (McpException e) {
        lastAttempt = clock.millis();
        lastOutage = new TransportException(String.valueOf(e.getMessage()));
        throw lastOutage;
      }
    }
    return authority;
  }

  private synchronized DefaultJWTProcessor<SecurityContext> signatures() {
    if (signatures == null) {
      Set<JWSAlgorithm> algorithms = new HashSet<>(JWSAlgorithm.Family.RSA);
      algorithms.addAll(JWSAlgorithm.Family.EC);
      DefaultJWTProcessor<SecurityContext> processor = new DefaultJWTProcessor<>();
      processor.setJWSKeySelector(
          new JWSVerificationKeySelector<>(algorithms, keys(authority().endpoint("jwks_uri"))));
      processor.setJWSTypeVerifier(
          new DefaultJOSEObjectTypeVerifier<>(
              JOSEObjectType.JWT,
              new JOSEObjectType("at+jwt"),
              new JOSEObjectType("application/at+jwt"),
              null));
      // The claims are checked in one place for both kinds of token.
      processor.setJWTClaimsSetVerifier(null);
      signatures = processor;
    }
    return signatures;
  }

  /** An unknown key id makes Nimbus fetch the keys again, which is how a rotation is noticed. */
  private JWKSource<SecurityContext> keys(URI uri) {
    try {
      return JWKSourceBuilder.create(uri.toURL(), url -> fetchKeys(uri))
          .refreshAheadCache(false)
          .rateLimited(KEY_FETCH_INTERVAL_MILLIS)
          .outageTolerant(KEY_OUTAGE_MILLIS)
          .build();
    } catch (IOException e) {
      throw new OAuthException("The jwks_uri of " + issuer + " is not a URL");
    }
  }

  private Resource fetchKeys(URI uri) throws IOException {
    hasKeys = false;
    try {
      PlainHttp.Reply reply = new Discovery(http, guard).get(uri.toString());
      if (reply.status() != 200) {
        throw new IOException(uri + " answered HTTP " + reply.status());
      }
      hasKeys = Authority.json(reply).containsKey("keys");
      return new Resource(reply.body(), "application/json");
    } catch (McpException e) {
      throw new IOException(e.getMessage(), e);
    }
  }

  private static long millis(JsonObject claims, String name, long absent) {
    return claims.get(name) instanceof Number seconds
        ? (long) (1000 * seconds.doubleValue())
        : absent;
  }

  private static void require(boolean holds, String otherwise) {
    if (!holds) {
      throw AccessException.unauthenticated("The token " + otherwise);
    }
  }
}
