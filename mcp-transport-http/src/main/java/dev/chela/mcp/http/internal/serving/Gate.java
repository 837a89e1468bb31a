package dev.chela.mcp.http.internal.serving;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.chela.mcp.http.internal.wire.Http;
import dev.chela.mcp.protocol.AccessException;
import dev.chela.mcp.protocol.Authenticator;
import dev.chela.mcp.protocol.Caller;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.TransportException;
import dev.chela.mcp.protocol.internal.logging.Log;
import dev.chela.mcp.protocol.internal.threads.Threads;
import dev.chela.mcp.protocol.transport.Service;
import java.net.URI;
import java.time.InstantSource;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Applies an {@link Authenticator}: publishes its metadata, and answers its refusals. */
public final class Gate {
  public static final String METADATA_PATH = "/.well-known/oauth-protected-resource";

  /** Each check of an open response's credentials takes a thread, and may ask the issuer. */
  private static final int MAX_CHECKS = 64;

  final InstantSource clock;
  private final @Nullable Authenticator authenticator;

  /** The checks under way, by header. */
  private final Map<String, CompletableFuture<Caller>> checks = new ConcurrentHashMap<>();

  Gate(Service service) {
    authenticator = service.authenticator();
    clock = service.clock();
  }

  public boolean isOpen() {
    return authenticator == null;
  }

  /** Returns the host by which the metadata says that clients reach the server. */
  Optional<String> publicHost() {
    return Optional.ofNullable(authenticator)
        .map(Authenticator::metadata)
        .map(json -> json.string("resource"))
        .map(url -> URI.create(url).getHost())
        .map(host -> host.toLowerCase(Locale.ROOT));
  }

  /** Runs {@code next} once the call's caller is known, or answers the call. */
  void pass(HttpCall call, Runnable next) {
    if (call.path.contains(METADATA_PATH)) {
      publishMetadata(call);
      return;
    }
    if (authenticator == null) {
      if (!call.caller.name().isEmpty()) {
        call.access = new Access(this, call.header("Authorization"), call.caller, false);
      }
      next.run();
      return;
    }
    String authorization = call.header("Authorization");
    Caller known = remembered(authorization);
    if (known != null) {
      call.caller = known;
      call.access = new Access(this, authorization, known, true);
      next.run();
    } else if (call.isBlocking) {
      authenticate(authenticator, call, next);
    } else {
      Threads.execute(() -> authenticate(authenticator, call, next));
    }
  }

  @Nullable Caller remembered(@Nullable String authorization) {
    return authorization == null ? null : requireNonNull(authenticator).remembered(authorization);
  }

  /** Starts authenticating a header again, or returns null if too many checks are under way. */
  @Nullable CompletableFuture<Caller> checkAgain(@Nullable String authorization) {
    Authenticator by = requireNonNull(authenticator);
    checks.values().removeIf(CompletableFuture::isDone);
    return checks.computeIfAbsent(
        requireNonNullElse(authorization, ""),
        unused ->
            checks.size() >= MAX_CHECKS
                ? null
                : CompletableFuture.supplyAsync(
                    () -> by.authenticate(authorization), Threads::execute));
  }

  /** Sets the challenge for a refusal, and returns its status. */
  int challenge(HttpCall call, AccessException refusal) {
    if (authenticator != null) {
      call.setHeader(
          "WWW-Authenticate",
          authenticator.challenge(refusal, call.header("Authorization") != null));
    }
    return refusal.neededScopes().isEmpty() && authenticator != null ? 401 : 403;
  }

  /** Answers a request with the refusal's status and challenge. */
  void refuse(HttpCall call, AccessException refusal) {
    call.refuse(challenge(call, refusal), refusal);
  }

  private void authenticate(Authenticator by, HttpCall call, Runnable next) {
    try {
      String authorization = call.header("Authorization");
      call.caller = requireNonNull(by.authenticate(authorization));
      call.access = new Access(this, authorization, call.caller, false);
      next.run();
    } catch (AccessException refusal) {
      refuse(call, refusal);
    } catch (TransportException e) {
      // A 401 would make the client throw away a token that may be good.
      Log.warn("Credentials cannot be checked: " + e.getMessage());
      call.refuseForNow(
          5, "The server cannot check credentials just now, and did not run this request");
    } catch (RuntimeException | Error e) {
      call.refuseAfter(e);
    }
  }

  private void publishMetadata(HttpCall call) {
    JsonObject metadata = authenticator == null ? null : authenticator.metadata();
    if (metadata == null) {
      call.refuse(404, "This server has no authorization server");
    } else if (!call.method.equals("GET")) {
      call.refuseMethod("GET");
    } else {
      call.respond(200, Http.JSON, metadata.toString().getBytes(UTF_8));
    }
  }
}
