package dev.chela.openclaw.runtime;

import dev.chela.mcp.client.CallOptions;
import dev.chela.mcp.client.catalogue.CatalogueTool;
import dev.chela.mcp.protocol.ToolResult;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * One conversation's view of a runtime. It can switch servers and tools off and on again, but never
 * gets what the config withholds. Safe for any thread.
 */
public final class Conversation {
  private final McpRuntime runtime;
  private final Set<String> serversOff = ConcurrentHashMap.newKeySet();
  private final Set<String> toolsOff = ConcurrentHashMap.newKeySet();

  Conversation(McpRuntime runtime) {
    this.runtime = runtime;
  }

  /** Switches a server, by its saved name. */
  public void switchServer(String server, boolean on) {
    boolean unused = on ? serversOff.remove(server) : serversOff.add(server);
  }

  /** Switches a tool, by its {@code server__tool} name. */
  public void switchTool(String tool, boolean on) {
    boolean unused = on ? toolsOff.remove(tool) : toolsOff.add(tool);
  }

  /** Returns the tools that are on. A server that is off is not started. */
  public List<CatalogueTool> tools() {
    return runtime.tools(this);
  }

  /** Calls a tool that is on, with the JSON text that a model wrote. */
  public ToolResult call(String name, @Nullable String arguments, CallOptions options) {
    return runtime.call(name, arguments, options, this);
  }

  boolean hasServer(String server) {
    return !serversOff.contains(server);
  }

  boolean hasTool(String tool) {
    return !toolsOff.contains(tool);
  }
}
