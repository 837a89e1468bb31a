package dev.chela.interop;

import dev.chela.examples.Calculator;
import dev.chela.mcp.http.McpEndpoint;
import dev.chela.mcp.http.McpHttpServer;
import dev.chela.mcp.protocol.Content;
import dev.chela.mcp.protocol.ToolResult;
import dev.chela.mcp.server.McpServer;
import dev.chela.mcp.server.Progress;
import dev.chela.mcp.server.Tool;
import dev.chela.mcp.server.ToolException;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** The server that outside clients call: a tool for each kind of result. */
public class SampleServer {
  static final byte[] PICTURE = {(byte) 0x89, 'P', 'N', 'G', 0, (byte) 0xff};

  /** A place on a line, with the places that lie within it. */
  record Place(String name, int position, Optional<String> note, List<Place> parts) {}

  /** Greet someone. */
  @Tool(readOnly = true)
  String greet(String name) {
    return "Hello, " + name + "!";
  }

  /** Find one place. */
  @Tool
  Place locate(String name) {
    return new Place(name, 7, Optional.of("busy"), route(1));
  }

  /** List the stops of a route. */
  @Tool
  List<Place> route(int stops) {
    return IntStream.rangeClosed(1, stops)
        .mapToObj(stop -> new Place("stop", stop, Optional.empty(), List.of()))
        .toList();
  }

  /** Draw a picture. */
  @Tool
  Content picture() {
    return Content.image(PICTURE, "image/png");
  }

  /** Count, and report each step. */
  @Tool
  String count(int to, Progress progress) {
    for (int step = 1; step <= to; step++) {
      progress.report(step, to, "step " + step);
    }
    return "counted";
  }

  /** Fail. */
  @Tool
  void refuse() {
    throw new ToolException("Not today.");
  }

  /** Move some way; the tests call it with bad arguments. */
  @Tool
  int move(int steps) {
    return steps;
  }

  /** Name the revision in use. */
  @Tool
  String revision() {
    throw new AssertionError("The interceptor answers, because a handler cannot see the revision");
  }

  static McpServer build() {
    return McpServer.builder("sample", "1.0")
        .add(new Calculator())
        .add(new SampleServer())
        .intercept(
            (call, next) ->
                "revision".equals(call.target())
                    ? ToolResult.text(call.revision().id()).json()
                    : next.proceed(call))
        .build();
  }

  /** Serves Streamable HTTP at {@code /mcp}, and the older transport at {@code /sse}. */
  static McpHttpServer onHttp() {
    McpServer server = build();
    return McpHttpServer.builder()
        .serve("/mcp", server)
        .serve("/sse", McpEndpoint.builder(server).olderSse().build())
        .start();
  }

  public static void main(String[] args) {
    build().run(args);
  }
}
