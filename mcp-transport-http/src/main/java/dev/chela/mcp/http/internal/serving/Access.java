package dev.chela.mcp.http.internal.serving;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.chela.mcp.protocol.AccessException;
import dev.chela.mcp.protocol.Authenticator;
import dev.chela.mcp.protocol.Caller;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.internal.logging.Log;
import java.util.Base64;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/**
 * Follows whether the credentials of an open response are still good. Access has <em>lapsed</em> if
 * they have expired, cannot be checked, or are <em>revoked</em>: refused before their time, or good
 * for less than they were.
 */
final class Access {
  /** How often {@link Authenticator#remembered} is asked, which costs little. */
  private static final long LOOK_MILLIS = 1_000;

  /** How often {@link Authenticator#authenticate} is asked, at most, and again after a failure. */
  private static final long CHECK_MILLIS = 30_000;

  private static final long RETRY_MILLIS = 5_000;

  /** Longer than the time between checks, so that a short outage of the issuer ends no stream. */
  private static final long MAX_UNCHECKED_MILLIS = 60_000;

  /** A refusal this close to expiry is no revocation: the issuer's clock may be ahead of ours. */
  private static final long SKEW_MILLIS = 5_000;

  private final Gate gate;
  private final @Nullable String authorization;
  private final Caller caller;
  private final long admittedAt;

  /** Zero until the first tick, which a quick request never sees. */
  private long expiresAt;

  private long confirmedAt;
  private long nextLook;
  private @Nullable CompletableFuture<Caller> check;
  private volatile boolean lapsed;
  private volatile boolean revoked;

  Access(Gate gate, @Nullable String authorization, Caller caller, boolean wasRemembered) {
    this.gate = gate;
    this.authorization = authorization;
    this.caller = caller;
    admittedAt = gate.clock.millis();
    confirmedAt = admittedAt;
    nextLook = admittedAt + (wasRemembered ? 0 : CHECK_MILLIS);
  }

  /** Returns whether a caller has every scope of an earlier one, and so may see what that might. */
  static boolean covers(Caller caller, Caller earlier) {
    return earlier.hasEveryScope() ? caller.hasEveryScope() : caller.hasScopes(earlier.scopes());
  }

  boolean hasLapsed() {
    return lapsed;
  }

  boolean isRevoked() {
    return revoked;
  }

  /** Brings the answers up to date, without blocking. One thread at a time calls it. */
  void tick() {
    long now = gate.clock.millis();
    // Setting the clock back must not put off the next check.
    confirmedAt = Math.min(confirmedAt, now);
    nextLook = Math.min(nextLook, now + CHECK_MILLIS);
    if (expiresAt == 0) {
      expiresAt = expiry();
    }
    long millisLeft = expiresAt - now;
    if (gate.isOpen()) {
      confirmedAt = now;
    } else if (!revoked && millisLeft > 0 && now >= nextLook) {
      try {
        look(now);
      } catch (AccessException refusal) {
        revoked = millisLeft > SKEW_MILLIS;
        millisLeft = 0;
        expiresAt = admittedAt;
      } catch (RuntimeException e) {
        Log.debug(() -> "The credentials of an open response cannot be checked: " + e.getClass());
        nextLook = now + RETRY_MILLIS;
      }
    }
    lapsed = revoked || millisLeft <= 0 || now - confirmedAt > MAX_UNCHECKED_MILLIS;
  }

  private void look(long now) {
    CompletableFuture<Caller> started = check;
    if (started == null) {
      Caller known = gate.remembered(authorization);
      if (known == null) {
        check = gate.checkAgain(authorization);
      } else {
        confirm(known, now, LOOK_MILLIS);
      }
    } else if (started.isDone()) {
      check = null;
      try {
        confirm(started.join(), now, CHECK_MILLIS);
      } catch (CompletionException e) {
        throw e.getCause() instanceof AccessException refusal ? refusal : e;
      }
    }
  }

  private void confirm(Caller current, long now, long forMillis) {
    revoked = !current.name().equals(caller.name()) || !covers(current, caller);
    confirmedAt = now;
    nextLook = now + forMillis;
  }

  private long expiry() {
    JsonObject claims = caller.attributes().containsKey("exp") ? caller.attributes() : jwtClaims();
    long millis =
        claims.get("exp") instanceof Number seconds
            ? (long) (1000 * seconds.doubleValue())
            : Long.MAX_VALUE;
    // If the authenticator admitted an expired token, as for clock skew, trust it for a while.
    return millis > admittedAt ? millis : admittedAt + CHECK_MILLIS;
  }

  /** Reads a JWT's claims unverified. That is safe, since they can only end access. */
  private JsonObject jwtClaims() {
    String[] parts = authorization == null ? new String[0] : authorization.split("\\.", -1);
    try {
      return parts.length == 3
          ? JsonObject.parse(new String(Base64.getUrlDecoder().decode(parts[1]), UTF_8))
          : JsonObject.EMPTY;
    } catch (IllegalArgumentException opaque) {
      return JsonObject.EMPTY;
    }
  }
}
