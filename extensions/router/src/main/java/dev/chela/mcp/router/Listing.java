package dev.chela.mcp.router;

import dev.chela.mcp.protocol.ToolDefinition;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the index knows of a server.
 *
 * @param version a hash of its address when it was asked
 * @param tools all that it last listed, including those that a filter withholds
 * @param failure why the latest attempt failed, or null
 */
public record Listing(
    String version, Instant time, List<ToolDefinition> tools, @Nullable String failure) {}
