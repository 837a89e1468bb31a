package dev.chela.conformance;

import dev.chela.mcp.protocol.Content;
import dev.chela.mcp.protocol.LogLevel;
import dev.chela.mcp.protocol.ResourceContents;
import dev.chela.mcp.schema.Param;
import dev.chela.mcp.server.Progress;
import dev.chela.mcp.server.RequestContext;
import dev.chela.mcp.server.Tool;
import dev.chela.mcp.server.ToolException;
import java.util.List;

/** Tools for each kind of result and notification. */
final class Tools {
  /** Returns text. */
  @Tool(name = "test_simple_text")
  String text() {
    return "This is a simple text response for testing.";
  }

  /** Returns an image. */
  @Tool(name = "test_image_content")
  Content image() {
    return Assets.image();
  }

  /** Returns a sound. */
  @Tool(name = "test_audio_content")
  Content audio() {
    return Content.audio(Assets.bytes("silence.wav"), "audio/wav");
  }

  /** Returns a resource's contents. */
  @Tool(name = "test_embedded_resource")
  Content resource() {
    return Content.resource(
        ResourceContents.ofText(
            "test://embedded-resource", "text/plain", "This is an embedded resource content."));
  }

  /** Returns text, an image and a resource. */
  @Tool(name = "test_multiple_content_types")
  List<Content> mixed() {
    return List.of(Content.text("Multiple content types test:"), image(), resource());
  }

  /** Always fails. */
  @Tool(name = "test_error_handling")
  void fail() {
    throw new ToolException("This tool intentionally returns an error for testing");
  }

  /** Logs three messages as it works. */
  @Tool(name = "test_tool_with_logging")
  String logThrice(RequestContext context) throws InterruptedException {
    for (String step : List.of("execution started", "processing data", "execution completed")) {
      context.log(LogLevel.INFO, "Tool " + step);
      Thread.sleep(50);
    }
    return "Logged";
  }

  /** Logs a message, which reaches only a client that asked for it. */
  @Tool(name = "test_logging_tool")
  String logOnce(RequestContext context) {
    context.log(LogLevel.INFO, "Running");
    return "Logged";
  }

  /** Reports progress as it works. */
  @Tool(name = "test_tool_with_progress")
  String progress(Progress progress) throws InterruptedException {
    for (int done = 0; done <= 100; done += 50) {
      progress.report(done, 100);
      Thread.sleep(50);
    }
    return "Done";
  }

  /** Lets go of the connection, so that the client has to come back for the result. */
  @Tool(name = "test_reconnection")
  String reconnect(RequestContext context) throws InterruptedException {
    context.releaseConnection();
    Thread.sleep(100);
    return "Reconnected";
  }

  /** Takes an argument that is repeated in a header. */
  @Tool(name = "test_custom_header")
  String route(@Param(header = "Region") String region) {
    return "Routed to " + region;
  }
}
