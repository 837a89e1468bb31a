package dev.chela.mcp.oauth;

import static java.util.Objects.requireNonNull;

import dev.chela.mcp.protocol.internal.threads.Threads;
import java.net.URI;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * A sign-in that is under way. Show the user its {@link #url}, then {@link #await} the browser's
 * return, or pass what the user pastes to {@link OAuthClient#finishSignIn}. Closing it stops the
 * listening; pasting still works, for 30 minutes.
 */
public final class SignIn implements AutoCloseable {
  private static final long POLL_MILLIS = 200;

  private final URI url;
  private final String state;
  private final Callback callback;
  private final Grants grants;
  private final String grantBefore;
  private final CompletableFuture<@Nullable Void> outcome = new CompletableFuture<>();
  private volatile @Nullable Runnable settle;
  private volatile boolean browserHasCome;

  SignIn(URI url, String state, Callback callback, CodeFlow flow, Grants grants) {
    this.url = url;
    this.state = state;
    this.callback = callback;
    this.grants = grants;
    grantBefore = grants.read(Grant.CURRENT).id();
    callback.serve(
        query -> page(flow, query), () -> Optional.ofNullable(settle).ifPresent(Runnable::run));
  }

  /** Returns the page to open in a browser. The callback is listening already. */
  public URI url() {
    return url;
  }

  /**
   * Returns false if the redirect's port is busy or not on this machine, so the user must paste.
   */
  public boolean isListening() {
    return callback.isListening();
  }

  /**
   * Waits until the sign-in has been finished: by the browser, or by pasting in any process.
   *
   * @throws OAuthException if it was refused, or not finished in time
   */
  public void await(Duration timeout) {
    long start = System.nanoTime();
    while (System.nanoTime() - start < Threads.nanos(timeout)) {
      try {
        outcome.get(POLL_MILLIS, TimeUnit.MILLISECONDS);
        return;
      } catch (TimeoutException e) {
        if (wasFinishedElsewhere()) {
          return;
        }
      } catch (ExecutionException e) {
        throw (RuntimeException) requireNonNull(e.getCause());
      } catch (InterruptedException e) {
        throw Threads.interrupted("The sign-in");
      }
    }
    throw new OAuthException("The sign-in was not finished within " + Threads.describe(timeout));
  }

  @Override
  public void close() {
    callback.close();
  }

  private boolean wasFinishedElsewhere() {
    // A newer sign-in to the same server will serve as well as this one.
    if (!grants.read(Grant.PENDING).json().isEmpty() || browserHasCome) {
      return false;
    }
    Grant grant = grants.read(Grant.CURRENT);
    if (grant.tokens().isEmpty() || grant.id().equals(grantBefore)) {
      throw new OAuthException("The sign-in was ended by signing out");
    }
    return true;
  }

  /** Sets the outcome only after the page is sent, because the waiting thread stops the server. */
  private synchronized String page(CodeFlow flow, String query) {
    Map<String, String> response = CodeFlow.parameters(query);
    // Any page can send a browser here, and must not be able to spoil the sign-in by that.
    if (!state.equals(response.get("state")) || browserHasCome) {
      return "This address is not part of the sign-in that is under way.";
    }
    browserHasCome = true;
    try {
      flow.finish(response, true);
      settle = () -> outcome.complete(null);
      return "You are signed in. You can close this tab.";
    } catch (RuntimeException e) {
      settle = () -> outcome.completeExceptionally(e);
      return "The sign-in failed. " + e.getMessage();
    }
  }
}
