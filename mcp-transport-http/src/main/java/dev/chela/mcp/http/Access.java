package dev.chela.mcp.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.chela.mcp.protocol.AccessException;
import dev.chela.mcp.protocol.Authenticator;
import dev.chela.mcp.protocol.Caller;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.internal.logging.Log;
import java.util.Base64;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Follows whether the credentials of an open response are still good. Access has <em>lapsed</em> if
 * they have expired, cannot be checked, or are <em>revoked</em>: refused before their time, or good
 * for less than they were.
 */
final class Access {
  /** How often {@link Authenticator#remembered} is asked, which costs little. */
  private static final long LOOK_NANOS = TimeUnit.SECONDS.toNanos(1);

  /** How often {@link Authenticator#authenticate} is asked, at most, and again after a failure. */
  private static final long CHECK_NANOS = TimeUnit.SECONDS.toNanos(30);

  private static final long RETRY_NANOS = TimeUnit.SECONDS.toNanos(5);

  /** Longer than the time between checks, so that a short outage of the issuer ends no stream. */
  private static final long MAX_UNCHECKED_NANOS = TimeUnit.SECONDS.toNanos(60);

  /** An issuer whose clock is ahead refuses a token this long before we take it to have expired. */
  private static final long SKEW_MILLIS = 5_000;

  private final Gate gate;
  private final @Nullable String authorization;
  private final Caller caller;
  private final long admittedAtMillis = System.currentTimeMillis();

  /** Zero until the first tick, which a quick request never sees. */
  private long expiresAtMillis;

  private long confirmedAt = System.nanoTime();
  private long nextLook;
  private @Nullable CompletableFuture<Caller> check;
  private volatile boolean lapsed;
  private volatile boolean revoked;

  Access(Gate gate, @Nullable String authorization, Caller caller, boolean wasRemembered) {
    this.gate = gate;
    this.authorization = authorization;
    this.caller = caller;
    nextLook = confirmedAt + (wasRemembered ? 0 : CHECK_NANOS);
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
  void tick(long nanoTime) {
    if (expiresAtMillis == 0) {
      expiresAtMillis = expiry();
    }
    long millisLeft = expiresAtMillis - System.currentTimeMillis();
    if (gate.isOpen()) {
      confirmedAt = nanoTime;
    } else if (!revoked && millisLeft > 0 && nanoTime - nextLook >= 0) {
      try {
        look(nanoTime);
      } catch (AccessException refusal) {
        revoked = millisLeft > SKEW_MILLIS;
        millisLeft = 0;
        expiresAtMillis = admittedAtMillis;
      } catch (RuntimeException e) {
        Log.debug(() -> "The credentials of an open response cannot be checked: " + e.getClass());
        nextLook = nanoTime + RETRY_NANOS;
      }
    }
    lapsed = revoked || millisLeft <= 0 || nanoTime - confirmedAt > MAX_UNCHECKED_NANOS;
  }

  private void look(long nanoTime) {
    CompletableFuture<Caller> started = check;
    if (started == null) {
      Caller known = gate.remembered(authorization);
      if (known == null) {
        check = gate.checkAgain(authorization);
      } else {
        confirm(known, nanoTime, LOOK_NANOS);
      }
    } else if (started.isDone()) {
      check = null;
      try {
        confirm(started.join(), nanoTime, CHECK_NANOS);
      } catch (CompletionException e) {
        throw e.getCause() instanceof AccessException refusal ? refusal : e;
      }
    }
  }

  private void confirm(Caller now, long nanoTime, long forNanos) {
    revoked = !now.name().equals(caller.name()) || !covers(now, caller);
    confirmedAt = nanoTime;
    nextLook = nanoTime + forNanos;
  }

  private long expiry() {
    JsonObject claims = caller.attributes().containsKey("exp") ? caller.attributes() : jwtClaims();
    long millis =
        claims.get("exp") instanceof Number seconds
            ? (long) (1000 * seconds.doubleValue())
            : Long.MAX_VALUE;
    // Whoever admitted an expired token allows for clocks that differ, and would admit it again.
    return millis > admittedAtMillis
        ? millis
        : admittedAtMillis + TimeUnit.NANOSECONDS.toMillis(CHECK_NANOS);
  }

  /**
   * A container tells us nothing of a token. Unverified claims will do, as they only end access.
   */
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
