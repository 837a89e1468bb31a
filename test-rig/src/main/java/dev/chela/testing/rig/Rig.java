package dev.chela.testing.rig;

import dev.chela.mcp.client.McpClient;
import dev.chela.mcp.http.HttpTransport;
import dev.chela.mcp.http.McpEndpoint;
import dev.chela.mcp.protocol.transport.ClientTransport;
import dev.chela.mcp.protocol.transport.InMemoryTransport;
import dev.chela.mcp.server.McpServer;
import dev.chela.testing.BaseRig;
import dev.chela.testing.PipedServer;
import java.time.Duration;
import java.util.stream.Stream;

/** Connects our client to our server for a test, over any {@link Wire}. */
public abstract class Rig extends BaseRig {
  public static McpServer.Builder server(Object... handlers) {
    McpServer.Builder builder =
        McpServer.builder("test", "1.0").shutdownGrace(Duration.ofMillis(200));
    Stream.of(handlers).forEach(builder::add);
    return builder;
  }

  public McpClient connect(Wire wire, Object handlers) {
    return connect(wire, server(handlers).build());
  }

  public McpClient connect(Wire wire, McpServer server) {
    return closing(client(wire, server).connect());
  }

  public McpClient.Builder client(Wire wire, McpServer server) {
    ClientTransport transport =
        switch (wire.kind()) {
          case MEMORY -> InMemoryTransport.to(server);
          case STDIO -> PipedServer.transport(server);
          case HTTP -> HttpTransport.to(Hosts.jetty(closing(McpEndpoint.of(server))));
          case SSE ->
              HttpTransport.to(Hosts.jetty(closing(McpEndpoint.builder(server).olderSse().build())))
                  .olderSse();
          case SERVLET -> HttpTransport.to(Hosts.tomcat(closing(McpEndpoint.of(server))));
        };
    return McpClient.builder(checked(transport, "Client", "Server")).revision(wire.revision());
  }

  /** Returns a client, with its own revision left open, of a server that is not ours. */
  public McpClient.Builder client(ClientTransport transport) {
    return McpClient.builder(checked(transport, "Client"));
  }
}
