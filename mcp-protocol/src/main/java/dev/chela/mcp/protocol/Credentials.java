package dev.chela.mcp.protocol;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a client proves itself with over HTTP. Its methods may block. Safe for any thread. */
public interface Credentials {
  /** Returns the {@code Authorization} header for a request, or null to send none. */
  @Nullable String authorization();

  /**
   * Learns that a request was refused unrun, and returns whether to send it again, now that there
   * are better credentials. The client's timeouts stand still meanwhile.
   *
   * @throws McpException to fail the request with a better explanation than its status
   */
  boolean refused(Refusal refusal);

  /**
   * A response with status 401 or 403.
   *
   * @param status which of the two
   * @param challenge its {@code WWW-Authenticate} headers, joined by commas
   * @param tried the {@code Authorization} header of each attempt so far, or an empty string
   * @param mayAskUser false for a request that nobody is waiting on
   */
  record Refusal(int status, String challenge, List<String> tried, boolean mayAskUser) {
    /** Leaves out the credentials. */
    @Override
    public String toString() {
      return status + " " + challenge;
    }
  }
}
