package dev.chela.openclaw.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.chela.cli.console.Console;
import dev.chela.mcp.client.McpClient;
import dev.chela.mcp.http.McpHttpServer;
import dev.chela.mcp.protocol.ToolDefinition;
import dev.chela.mcp.protocol.TransportException;
import dev.chela.mcp.protocol.transport.InMemoryTransport;
import dev.chela.mcp.server.McpServer;
import dev.chela.mcp.stdio.StdioServer;
import dev.chela.openclaw.bridge.Bridge;
import dev.chela.openclaw.gateway.GatewayAddress;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Goes through what the commands do, in one JVM. bin/chela runs it once, and has the JVM archive
 * the classes that it loaded, so that later starts need not read and verify them.
 */
final class WarmUp {
  private static final String SOURCE =
      """
      import dev.chela.mcp.server.Tool;
      import java.util.List;

      class Sample {
        /** @param item its {@code name} */
        record Line(String item, double count) {}

        /**
         * Repeats a line.
         *
         * @param times how often
         */
        @Tool
        List<Line> repeat(Line line, int times) {
          return java.util.stream.Stream.generate(() -> line).limit(times).toList();
        }
      }
      """;

  private static final String REQUESTS =
      """
      {"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-11-25",\
      "capabilities":{},"clientInfo":{"name":"warm-up","version":"1"}}}
      {"jsonrpc":"2.0","method":"notifications/initialized"}
      {"jsonrpc":"2.0","id":2,"method":"tools/list"}
      {"jsonrpc":"2.0","id":3,"method":"tools/call","params":{"name":"repeat",\
      "arguments":{"line":{"item":"a","count":1.5},"times":2}}}
      """;

  private WarmUp() {}

  /** Takes a scratch folder, and ends by serving standard input, which is to be empty. */
  public static void main(String[] args) throws IOException, InterruptedException {
    String file = Files.writeString(Path.of(args[0], "Sample.java"), SOURCE).toString();
    Console console =
        new Console(
            System.in,
            System.out,
            System.err,
            false,
            false,
            Map.of("CHELA_CACHE", args[0], "OPENCLAW_STATE_DIR", args[0]));
    Chela.execute(console, "call", file, "repeat", "times=2", "line={\"item\":\"a\",\"count\":1}");
    Chela.execute(console, "inspect", file);
    Chela.execute(console, "lint", file);
    Chela.execute(console, "mcp", "set", "local", "{command: 'none', env: {TOKEN: 'a'}}");
    Chela.execute(
        console, "mcp", "add", "remote", "--url", "http://127.0.0.1/mcp", "--auth", "oauth");
    Stream.of("list", "show", "status", "doctor")
        .forEach(report -> Chela.execute(console, "mcp", report));

    McpServer server =
        McpServer.builder("warm-up", "1")
            .tool(ToolDefinition.of("repeat", "Repeats."), (arguments, context) -> arguments)
            .build();
    InputStream requests = new ByteArrayInputStream(REQUESTS.getBytes(UTF_8));
    StdioServer.serve(server, requests, System.out);
    try (McpClient client = McpClient.connect(InMemoryTransport.to(server))) {
      client.callTool(client.listTools().get(0).name(), Map.of());
    }
    try (McpHttpServer http = McpHttpServer.builder().serve("/mcp", server).start()) {
      Chela.execute(console, "call", http.uri("/mcp").toString(), "repeat", "-H", "X-Part: 1");
      Chela.execute(console, "mcp", "add", "own", "--url", http.uri("/mcp").toString());
      Chela.execute(console, "mcp", "probe", "own", "--json");
      Chela.execute(console, "call", "own", "repeat");
      Chela.execute(console, "router", "add", "routed", http.uri("/mcp").toString());
      Chela.execute(console, "router", "search", "repeat");
      Chela.execute(console, "router", "list");
      GatewayAddress refusing =
          new GatewayAddress(URI.create("ws://" + http.uri("/").getAuthority()), null, null, null);
      try (Bridge bridge =
              new Bridge(
                  () -> refusing,
                  Path.of(args[0]),
                  new Bridge.Options(Bridge.ChannelMode.AUTO, false, false, null, "1"));
          McpClient client = McpClient.connect(InMemoryTransport.to(bridge.server()))) {
        client.callTool("conversations_list", Map.of());
      }
      Chela.execute(console, "mcp", "serve", "--help");
    } catch (TransportException e) {
      // A sandbox may forbid listening. The other commands still get their classes.
    }
    Chela.execute(console, "run", file);
  }
}
