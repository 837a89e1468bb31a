package dev.chela.openclaw.gateway;

import dev.chela.mcp.server.ToolException;

/** A request that the Gateway refused, or that could not be sent. */
public class GatewayException extends ToolException {
  GatewayException(String message) {
    super(message);
  }

  /** A request that was sent and not answered, so the Gateway may have acted on it. */
  public static final class Unanswered extends GatewayException {
    Unanswered(String message) {
      super(message);
    }
  }

  /** A request that the Gateway did not act on, and invites again after a pause. */
  static final class Busy extends GatewayException {
    final long pauseMillis;

    Busy(String message, long pauseMillis) {
      super(message);
      this.pauseMillis = pauseMillis;
    }
  }

  /** A refused token or password, which it does harm to try again soon. */
  static final class BadSecret extends GatewayException {
    BadSecret(String message) {
      super(message);
    }
  }
}
