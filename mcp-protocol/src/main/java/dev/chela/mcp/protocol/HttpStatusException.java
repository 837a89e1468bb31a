package dev.chela.mcp.protocol;

/** The server, or a proxy before it, answered with an HTTP status in place of a JSON-RPC reply. */
public final class HttpStatusException extends TransportException {
  private final int status;

  /** Makes an exception whose message names the URL, the status and what the body said. */
  public HttpStatusException(int status, String message) {
    super(message);
    this.status = status;
  }

  /** Returns the status, such as 401 or 502. */
  public int status() {
    return status;
  }
}
