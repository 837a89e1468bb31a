package dev.chela.interop;

import dev.chela.mcp.protocol.JsonObject;
import dev.chela.testing.Programs;
import io.modelcontextprotocol.client.transport.HttpClientSseClientTransport;
import io.modelcontextprotocol.client.transport.HttpClientStreamableHttpTransport;
import io.modelcontextprotocol.client.transport.ServerParameters;
import io.modelcontextprotocol.client.transport.StdioClientTransport;
import io.modelcontextprotocol.json.McpJsonDefaults;
import io.modelcontextprotocol.modern.client.transport.HttpClientMcpTransport;
import io.modelcontextprotocol.modern.client.transport.StdioMcpClientTransport;
import io.modelcontextprotocol.spec.McpClientTransport;
import io.modelcontextprotocol.spec.McpSchema.CallToolRequest;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * Drives the official SDKs' clients. Each starts or reaches {@code server}, lists its tools, and
 * makes {@code calls}, which holds the arguments under each tool's name.
 */
final class OfficialClients {
  private OfficialClients() {}

  /** Runs the TypeScript client, whose {@code mode} is {@code legacy} or {@code auto}. */
  static Transcript typeScript(String mode, List<String> server, JsonObject calls, Path home) {
    JsonObject launch =
        JsonObject.of("command", server.get(0), "args", server.subList(1, server.size()));
    return typeScript(mode, launch, calls, home);
  }

  static Transcript typeScript(String mode, URI server, JsonObject calls, Path home) {
    return typeScript(mode, JsonObject.of("url", server.toString()), calls, home);
  }

  private static Transcript typeScript(
      String mode, JsonObject server, JsonObject calls, Path home) {
    JsonObject plan = JsonObject.of("mode", mode, "server", server, "calls", calls);
    return Transcript.parse(Programs.script("client.cjs", home).with(plan.toString()).succeed());
  }

  /** Runs the Java client that opens with {@code initialize}. */
  static Transcript javaWithSession(List<String> server, JsonObject calls) throws IOException {
    return javaWithSession(
        new StdioClientTransport(launch(server), McpJsonDefaults.getMapper()), calls);
  }

  // The SDK has deprecated SSE, which its users still speak.
  @SuppressWarnings("deprecation")
  static Transcript javaWithSession(URI server, JsonObject calls) throws IOException {
    String origin = "http://" + server.getAuthority();
    return javaWithSession(
        server.getPath().equals("/sse")
            ? HttpClientSseClientTransport.builder(origin).build()
            : HttpClientStreamableHttpTransport.builder(origin).build(),
        calls);
  }

  private static Transcript javaWithSession(McpClientTransport transport, JsonObject calls)
      throws IOException {
    List<Object> progress = new CopyOnWriteArrayList<>();
    // The blocking client hands each update to a pool of threads, which loses their order.
    var client =
        io.modelcontextprotocol.client.McpClient.async(transport)
            .enableCallToolSchemaCaching(true)
            .progressConsumer(
                update -> reactor.core.publisher.Mono.fromRunnable(() -> progress.add(update)))
            .build();
    try {
      client.initialize().block();
      List<?> tools = client.listTools().block().tools();
      Map<String, Object> results = new HashMap<>();
      for (String name : calls.keySet()) {
        var request =
            CallToolRequest.builder(name).arguments(calls.object(name)).progressToken(name);
        results.put(name, client.callTool(request.build()).block());
      }
      return transcript(tools, results, progress);
    } finally {
      client.closeGracefully().block();
    }
  }

  /** Runs the Java client for 2026-07-28. */
  static Transcript javaStateless(List<String> server, JsonObject calls) throws IOException {
    try (var transport = StdioMcpClientTransport.builder(launch(server)).start()) {
      return javaStateless(transport, calls);
    }
  }

  static Transcript javaStateless(URI server, JsonObject calls) throws IOException {
    return javaStateless(HttpClientMcpTransport.builder(server).build(), calls);
  }

  private static Transcript javaStateless(
      io.modelcontextprotocol.modern.client.transport.McpClientTransport transport,
      JsonObject calls)
      throws IOException {
    List<Object> progress = new CopyOnWriteArrayList<>();
    var client = io.modelcontextprotocol.modern.client.McpClient.sync(transport).build();
    List<?> tools = client.listTools().list().tools();
    Map<String, Object> results = new HashMap<>();
    for (String name : calls.keySet()) {
      results.put(
          name, client.tool(name).arguments(calls.object(name)).progress(progress::add).call());
    }
    return transcript(tools, results, progress);
  }

  private static ServerParameters launch(List<String> server) {
    return ServerParameters.builder(server.get(0)).args(server.subList(1, server.size())).build();
  }

  private static Transcript transcript(List<?> tools, Map<String, ?> results, List<?> progress)
      throws IOException {
    return Transcript.parse(
        McpJsonDefaults.getMapper()
            .writeValueAsString(Map.of("tools", tools, "results", results, "progress", progress)));
  }
}
