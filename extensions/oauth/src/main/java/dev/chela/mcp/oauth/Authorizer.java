package dev.chela.mcp.oauth;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.chela.mcp.http.internal.connecting.PlainHttp;
import dev.chela.mcp.protocol.Credentials;
import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.Message;
import dev.chela.mcp.protocol.TransportException;
import dev.chela.mcp.protocol.internal.logging.Log;
import dev.chela.mcp.protocol.internal.threads.Threads;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Decides what a refusal calls for: someone else's newer token, a refresh, or a sign-in. */
final class Authorizer implements Credentials {
  private static final Duration USER_TIMEOUT = Duration.ofMinutes(5);
  private static final long RETRY_NANOS = 5_000_000_000L;

  private final Grants grants;
  private final ClientSettings settings;

  /** Requests that are refused together share one sign-in, and its failure. */
  @GuardedBy("this")
  private @Nullable CompletableFuture<Void> signingIn;

  /** The token of the last sign-in. If that is refused straight away, another would be too. */
  private volatile String newest = "";

  private volatile String futile = "";

  private volatile long nextEarlyRenewal = System.nanoTime();

  Authorizer(Grants grants) {
    this.grants = grants;
    settings = grants.settings;
  }

  @Override
  public @Nullable String authorization() {
    Grant grant = grants.recent();
    if (grant.isDue() && (grant.refreshToken() != null || settings.withoutUser)) {
      boolean expired = !Instant.now().isBefore(requireNonNull(grant.expiresAt()));
      try {
        grant =
            expired || System.nanoTime() - nextEarlyRenewal >= 0
                ? grants.renew(grant.authorization())
                : grant;
      } catch (TransportException | OAuthException failure) {
        // If renewal is refused, send the old token: the server's challenge starts a sign-in.
        if (expired && failure instanceof TransportException outage) {
          throw explained(outage);
        }
        nextEarlyRenewal = System.nanoTime() + RETRY_NANOS;
      }
    }
    return grant.tokens().isEmpty() ? null : grant.authorization();
  }

  @Override
  public boolean refused(Refusal refusal) {
    Challenge challenge = Challenge.parse(refusal.challenge());
    boolean lacksScope = refusal.status() == 403;
    if (lacksScope && !"insufficient_scope".equals(challenge.parameters().get("error"))) {
      return false;
    }
    String sent = refusal.tried().get(refusal.tried().size() - 1);
    boolean isFirstTry = refusal.tried().size() == 1;
    try {
      Grant grant =
          !lacksScope && isFirstTry ? renewedIfPossible(sent) : grants.read(Grant.CURRENT);
      if (!grant.tokens().isEmpty() && !grant.authorization().equals(sent)) {
        return true;
      }
      boolean signInWouldNotHelp =
          lacksScope
              ? grant.askedScopes().containsAll(challenge.scopes()) && sent.equals(newest)
              : !isFirstTry && sent.equals(newest) && !sent.isEmpty();
      // Remember that by grant and not by token, or each refresh would ask the user again.
      String attempt = grant.id() + " " + refusal.status() + " " + challenge.scopes();
      if (signInWouldNotHelp) {
        futile = attempt;
      }
      if ((attempt.equals(futile) && !grant.tokens().isEmpty())
          || !(refusal.mayAskUser() || settings.withoutUser)) {
        return false;
      }
      signInOnce(challenge, sent, lacksScope);
      return true;
    } catch (TransportException outage) {
      throw explained(outage);
    }
  }

  private Grant renewedIfPossible(String stale) {
    try {
      return grants.renew(stale);
    } catch (OAuthException refusal) {
      if (settings.browser == null && !settings.withoutUser) {
        throw new SignInRequiredException(refusal.getMessage() + ". " + settings.advice);
      }
      Log.warn("Signing in again, because " + refusal.getMessage());
      return grants.read(Grant.CURRENT);
    }
  }

  SignIn startSignIn() {
    if (settings.withoutUser) {
      throw new IllegalStateException(
          "A client without a user signs in by itself, on its first request");
    }
    Challenge challenge = provokeChallenge();
    Discovery.Found found = grants.discover(challenge);
    return new CodeFlow(grants).start(found, scopes(found, challenge));
  }

  private void signInOnce(Challenge challenge, String sent, boolean lacksScope) {
    if (settings.browser == null && !settings.withoutUser) {
      if (lacksScope) {
        // So that the next sign-in, in whatever process, asks for them.
        grants.update(
            entry ->
                wanting(challenge.scopes(), Grant.in(entry, Grant.CURRENT))
                    .into(entry, Grant.CURRENT));
      }
      String need =
          lacksScope
              ? " needs the scope "
                  + Json.describe(String.join(" ", challenge.scopes()))
                  + ", so you have to sign in again. "
              : " needs you to sign in. ";
      throw new SignInRequiredException(settings.transport + need + settings.advice);
    }
    CompletableFuture<Void> shared;
    synchronized (this) {
      if (signingIn == null || signingIn.isDone()) {
        signingIn = CompletableFuture.runAsync(() -> signIn(challenge, sent), Threads::execute);
      }
      shared = signingIn;
    }
    try {
      shared.join();
    } catch (CompletionException e) {
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    }
  }

  private void signIn(Challenge challenge, String sent) {
    String stored = grants.read(Grant.CURRENT).authorization();
    if (!stored.isEmpty() && !stored.equals(sent)) {
      return;
    }
    Discovery.Found found = grants.discover(challenge);
    if (settings.withoutUser) {
      grants.signInWithoutUser(found, scopes(found, challenge));
    } else {
      try (SignIn signIn = new CodeFlow(grants).start(found, scopes(found, challenge))) {
        requireNonNull(settings.browser).accept(signIn.url());
        signIn.await(USER_TIMEOUT);
      }
    }
    newest = grants.read(Grant.CURRENT).authorization();
  }

  /** What is needed now, with what was had before, so that a step up loses nothing. */
  private List<String> scopes(Discovery.Found found, Challenge challenge) {
    Grant before = grants.read(Grant.CURRENT);
    boolean isStepUp = "insufficient_scope".equals(challenge.parameters().get("error"));
    List<String> suggested = challenge.scopes().isEmpty() ? found.scopes() : challenge.scopes();
    Set<String> scopes = new LinkedHashSet<>(settings.scopes);
    if (before.issuer().equals(found.issuer())) {
      scopes.addAll(isStepUp || settings.scopes.isEmpty() ? before.askedScopes() : List.of());
      scopes.addAll(before.json().strings("wanted"));
    }
    if (isStepUp || settings.scopes.isEmpty()) {
      scopes.addAll(suggested);
    }
    return List.copyOf(scopes);
  }

  private static Grant wanting(List<String> scopes, Grant grant) {
    List<String> all =
        Stream.concat(grant.json().strings("wanted").stream(), scopes.stream())
            .distinct()
            .limit(100)
            .toList();
    return grant.json().isEmpty() ? grant : new Grant(grant.json().with("wanted", all));
  }

  /** Only a 401 says where the metadata is, if that is not at a well-known URL. */
  private Challenge provokeChallenge() {
    Map<String, String> headers =
        Map.of("Content-Type", "application/json", "Accept", "application/json, text/event-stream");
    String ping = Json.write(new Message.Request(0, "ping", JsonObject.EMPTY).toJson());
    PlainHttp.Reply reply = grants.http.send(settings.transport.uri(), headers, ping);
    return Challenge.parse(reply.headers().getOrDefault("WWW-Authenticate", ""));
  }

  /** As a status it would pass for the MCP server's own, and be taken for a sign of its era. */
  private static OAuthException explained(TransportException outage) {
    return new OAuthException(
        "The authorization server is unavailable; any tokens have been kept. "
            + outage.getMessage());
  }
}
