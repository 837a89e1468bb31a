package dev.chela.mcp.client.catalogue;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.chela.mcp.client.McpClient;
import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.RpcException;
import dev.chela.mcp.protocol.ToolDefinition;
import dev.chela.mcp.protocol.TransportException;
import dev.chela.mcp.protocol.internal.logging.Log;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One client of a server, from its first use until it is closed. */
final class Connection {
  /** How a server is reached, and which of its tools are offered. */
  record Source(Supplier<McpClient.Builder> client, Predicate<ToolDefinition> filter) {}

  final Source source;

  // Only Server uses these, under its lock, which @GuardedBy cannot name from here.
  int leases;
  boolean hasListed;
  boolean stale = true;
  long listingStart;
  long failuresBeforeListing;
  CompletableFuture<Map<String, CatalogueTool>> listing =
      CompletableFuture.completedFuture(Map.of());

  private volatile @Nullable McpClient client;

  @GuardedBy("this")
  private boolean closed;

  Connection(Source source) {
    this.source = source;
  }

  /** Returns the client, once a listing has succeeded. */
  McpClient client() {
    return requireNonNull(client);
  }

  /** Returns the tools that pass the filter, connecting first if need be. One thread at a time. */
  List<ToolDefinition> list(String server, Runnable onChange) {
    if (client == null) {
      adopt(source.client.get().build());
      client().server();
      try {
        client().onToolsChanged(onChange);
      } catch (RpcException e) {
        Log.warn("Cannot follow the tools of " + Json.describe(server) + ": " + e.getMessage());
      }
    }
    return client().listTools().stream().filter(source.filter).toList();
  }

  void close() {
    McpClient open;
    synchronized (this) {
      closed = true;
      open = client;
    }
    if (open != null) {
      open.close();
    }
  }

  private synchronized void adopt(McpClient unconnected) {
    if (closed) {
      throw new TransportException("The connection was closed");
    }
    client = unconnected;
  }
}
