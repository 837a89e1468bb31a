package dev.chela.mcp.client.catalogue;

import dev.chela.mcp.protocol.McpException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * How a server of a {@link Catalogue} stands.
 *
 * @param name the name under which it was put
 * @param prefix what its tools' names have before the {@code __}
 * @param state what the catalogue last saw of it
 * @param failures how many times in a row it has failed
 * @param pause the length of its pause, or zero if it is not paused
 * @param cause why it failed, or null if it has worked since
 */
public record ServerStatus(
    String name,
    String prefix,
    State state,
    int failures,
    Duration pause,
    @Nullable McpException cause) {
  /** What a server is doing. */
  public enum State {
    /** It has not been needed yet, or was shut down for lack of use. */
    IDLE,
    /** It is being started and asked for its tools. */
    CONNECTING,
    /** It is connected. */
    READY,
    /** It failed, and the next use tries again. */
    FAILED,
    /** It failed repeatedly, and calls are refused until the pause is over. */
    PAUSED
  }
}
