package dev.chela.mcp.oauth;

import dev.chela.mcp.protocol.McpException;

/** Authorization failed. The message names the cause, and never holds a token. */
public class OAuthException extends McpException {
  private final String error;

  OAuthException(String message) {
    this(message, "");
  }

  OAuthException(String message, String error) {
    super(message);
    this.error = error;
  }

  /**
   * Returns the authorization server's error code, such as {@code access_denied}; or an empty
   * string.
   */
  public String error() {
    return error;
  }
}
