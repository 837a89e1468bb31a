package dev.chela.mcp.oauth;

/** The server needs the user to sign in, and the client has no way to ask the user. */
public final class SignInRequiredException extends OAuthException {
  SignInRequiredException(String message) {
    super(message);
  }
}
