package dev.chela.mcp.protocol;

import org.jspecify.annotations.Nullable;

/** Establishes who sent each HTTP request. Stdio does not use it. Safe for any thread. */
@FunctionalInterface
public interface Authenticator {
  /**
   * Returns the caller. It may block, and runs before the request's body is read. While the
   * response stays open it is called again, on another thread, every 30 seconds unless the header
   * is {@linkplain #remembered remembered}; a refusal then ends the response. So that expiry is not
   * taken for revocation, give the caller of a token that is no JWT the attribute {@code exp}, in
   * seconds since 1970.
   *
   * @param authorization the {@code Authorization} header, or null
   * @throws AccessException to refuse the request
   * @throws TransportException if whoever vouches for credentials cannot be reached
   */
  Caller authenticate(@Nullable String authorization);

  /** Returns, without blocking, the caller of a header that is known to be good; or null. */
  default @Nullable Caller remembered(String authorization) {
    return null;
  }

  /**
   * Returns the {@code WWW-Authenticate} header for a refusal.
   *
   * @param hadCredentials whether the request had an {@code Authorization} header
   */
  default String challenge(AccessException refusal, boolean hadCredentials) {
    return "Bearer";
  }

  /** Returns the protected resource metadata (RFC 9728) to publish, or null. */
  default @Nullable JsonObject metadata() {
    return null;
  }
}
