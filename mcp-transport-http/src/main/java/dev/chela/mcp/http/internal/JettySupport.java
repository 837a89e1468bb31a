package dev.chela.mcp.http.internal;

import dev.chela.mcp.http.HttpTransport;
import dev.chela.mcp.http.McpEndpoint;
import dev.chela.mcp.http.McpHttpServer;
import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.Registration;
import dev.chela.mcp.protocol.internal.web.HttpSupport;
import dev.chela.mcp.protocol.transport.ClientTransport;
import dev.chela.mcp.protocol.transport.Service;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;

/** Gives the server and the client HTTP, through {@link ServiceLoader}. */
public final class JettySupport implements HttpSupport {
  private static final int DEFAULT_PORT = 8080;

  @Override
  public ClientTransport transport(URI uri) {
    return HttpTransport.to(uri);
  }

  @Override
  public Registration serve(Service service, Map<String, List<String>> options) {

    boolean sse = last(options, "--transport", "").equals("sse");
    String host = last(options, "--host", "127.0.0.1");
    McpEndpoint.Builder endpoint = McpEndpoint.builder(service).allowHost(host);
    options.getOrDefault("--allow-host", List.of()).forEach(endpoint::allowHost);
    options.getOrDefault("--allow-origin", List.of()).forEach(endpoint::allowOrigin);
    String path = sse ? "/sse" : "/mcp";
    McpHttpServer.Builder builder = McpHttpServer.builder();
    if (options.containsKey("--allow-unauthenticated")) {
      builder.allowUnauthenticated();
    }
    McpHttpServer server =
        builder
            .host(host)
            .port(port(last(options, "--port", Integer.toString(DEFAULT_PORT))))
            .serve(path, (sse ? endpoint.olderSse() : endpoint).build())
            .start();
    System.err.println("Serving MCP at " + server.uri(path));
    return server::close;
  }

  private static int port(String text) {
    if (!text.matches("\\d{1,5}")) {
      throw new IllegalArgumentException(
          "--port takes a number from 0 to 65535, but got " + Json.describe(text));
    }
    return Integer.parseInt(text);
  }

  private static String last(Map<String, List<String>> options, String name, String fallback) {
    List<String> values = options.getOrDefault(name, List.of(fallback));
    return values.get(values.size() - 1);
  }
}
