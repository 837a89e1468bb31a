package dev.chela.soak;

import static dev.chela.mcp.server.TaskSupport.REQUIRED;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.chela.mcp.client.CallOptions;
import dev.chela.mcp.client.McpClient;
import dev.chela.mcp.client.catalogue.Catalogue;
import dev.chela.mcp.http.McpEndpoint;
import dev.chela.mcp.http.McpHttpServer;
import dev.chela.mcp.protocol.Cancellation;
import dev.chela.mcp.protocol.McpException;
import dev.chela.mcp.protocol.Revision;
import dev.chela.mcp.server.Ask;
import dev.chela.mcp.server.McpServer;
import dev.chela.mcp.server.Progress;
import dev.chela.mcp.server.Question;
import dev.chela.mcp.server.TaskContext;
import dev.chela.mcp.server.Tool;
import dev.chela.mcp.stdio.StdioTransport;
import dev.chela.testing.Checkout;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CountDownLatch;

/**
 * The JVM that is measured: an HTTP server, a client of it, and a catalogue of stdio children. Its
 * argument is how many seconds it keeps what clients abandon. It obeys lines on its input.
 */
public final class Subject {
  /** More than the kernel's buffers take, so that a reader who stalls leaves it in the heap. */
  private static final int LARGE = 5 << 20;

  private final Catalogue children =
      Catalogue.builder()
          .idleTimeout(Duration.ofSeconds(1))
          .listWait(Duration.ofSeconds(30))
          .pauseAfter(Integer.MAX_VALUE, Duration.ofSeconds(1), Duration.ofSeconds(1))
          .build();

  record Name(String name) {}

  private Subject() {
    for (Revision revision : List.of(Revision.V2025_11_25, Revision.V2026_07_28)) {
      children.put(
          revision.name(),
          McpClient.builder(StdioTransport.command(Checkout.java(Child.class, "-Xmx32m")))
              .revision(revision));
    }
  }

  public static void main(String[] args) throws Exception {
    Duration patience = Duration.ofSeconds(Long.parseLong(args[0]));
    McpServer server =
        McpServer.builder("subject", "1")
            .add(new Subject())
            .answerTimeout(patience)
            .taskRetention(patience)
            .build();
    try (McpHttpServer http =
        McpHttpServer.builder()
            .serve("/mcp", McpEndpoint.builder(server).sessionTimeout(patience).build())
            .serve("/sse", McpEndpoint.builder(server).olderSse().build())
            .start()) {
      System.out.println("Listening at " + http.uri("/mcp"));
      BufferedReader input = new BufferedReader(new InputStreamReader(System.in, UTF_8));
      for (String line; (line = input.readLine()) != null; ) {
        switch (line) {
          case "census" -> System.out.println(Census.take());
          case "histogram" -> System.out.println(Census.histogram());
          default -> server.toolsChanged();
        }
      }
    }
  }

  @Tool(description = "Runs until it is cancelled.")
  void hang(Progress progress) throws InterruptedException {
    progress.report(0, 1);
    new CountDownLatch(1).await();
  }

  @Tool(description = "Is a task that runs until it is cancelled.", task = REQUIRED)
  void hangAsTask() throws InterruptedException {
    new CountDownLatch(1).await();
  }

  @Tool(description = "Gives a large reply.")
  String large() {
    return "x".repeat(LARGE);
  }

  @Tool(description = "Streams a great deal of progress.")
  String chatter(Progress progress) {
    String news = "x".repeat(LARGE / 500);
    for (int i = 0; i < 1000; i++) {
      progress.report(i, 1000, news);
    }
    return "chattered";
  }

  @Tool(description = "Asks a question.")
  String ask(@Ask("Who is there?") Name who) {
    return who.name();
  }

  @Tool(description = "Is a task that asks a question.", task = REQUIRED)
  boolean askAsTask(TaskContext task) {
    return task.ask(Question.confirm("Go on?")).isAccepted();
  }

  @Tool(description = "Has a child answer and then crash, and tells how that went.")
  String crashChild(Revision revision) {
    String greeting =
        children.withClient(revision.name(), child -> child.callTool("greet", Map.of())).text();
    try {
      return children
          .withClient(revision.name(), child -> child.callTool("crash", Map.of()))
          .text();
    } catch (McpException e) {
      return greeting
          + ", then "
          + e.getMessage().replaceAll("(?s).*(exited with code \\d+).*", "$1");
    }
  }

  @Tool(description = "Connects to a server, and cancels a call once it runs.")
  String cancelAsClient(String url, Revision revision) {
    Cancellation cancellation = new Cancellation();
    try (McpClient client = McpClient.builder(URI.create(url)).revision(revision).connect()) {
      CallOptions options =
          new CallOptions().cancelOn(cancellation).onProgress(update -> cancellation.cancel());
      return client.callTool("hang", Map.of(), options).text();
    } catch (CancellationException e) {
      return "gave up";
    }
  }
}
