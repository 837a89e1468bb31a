package dev.chela.mcp.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.chela.mcp.protocol.AccessException;
import dev.chela.mcp.protocol.Authenticator;
import dev.chela.mcp.protocol.Caller;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.RpcException;
import dev.chela.mcp.protocol.TransportException;
import dev.chela.mcp.protocol.internal.Log;
import dev.chela.mcp.protocol.internal.Threads;
import java.net.URI;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Applies a server's {@link Authenticator}: publishes its metadata, and turns refusals into
 * challenges.
 */
final class Gate {
  static final String METADATA_PATH = "/.well-known/oauth-protected-resource";

  private final @Nullable Authenticator authenticator;

  Gate(@Nullable Authenticator authenticator) {
    this.authenticator = authenticator;
  }

  boolean isOpen() {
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
    if (call.path().contains(METADATA_PATH)) {
      publishMetadata(call);
      return;
    } else if (authenticator == null) {
      next.run();
      return;
    }
    String authorization = call.header("Authorization");
    Caller known = authorization == null ? null : authenticator.remembered(authorization);
    if (known != null) {
      call.caller = known;
      next.run();
    } else if (call.isBlocking()) {
      authenticate(authenticator, call, next);
    } else {
      Threads.execute(() -> authenticate(authenticator, call, next));
    }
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

  private void authenticate(Authenticator by, HttpCall call, Runnable next) {
    try {
      call.caller = requireNonNull(by.authenticate(call.header("Authorization")));
      next.run();
    } catch (AccessException refusal) {
      call.refuse(challenge(call, refusal), refusal);
    } catch (TransportException e) {
      // A 401 would make the client throw away a token that may be good.
      Log.warn("Credentials cannot be checked: " + e.getMessage());
      call.setHeader("Retry-After", "5");
      call.refuse(
          503,
          new RpcException(
              RpcException.OVERLOADED,
              "The server cannot check credentials just now, and did not run this request"));
    } catch (RuntimeException | Error e) {
      call.refuseAfter(e);
    }
  }

  private void publishMetadata(HttpCall call) {
    JsonObject metadata = authenticator == null ? null : authenticator.metadata();
    if (metadata == null) {
      call.refuse(404, "This server has no authorization server");
    } else if (!call.method().equals("GET")) {
      call.refuseMethod("GET");
    } else {
      call.respond(200, HttpCall.JSON, metadata.toString().getBytes(UTF_8));
    }
  }
}
