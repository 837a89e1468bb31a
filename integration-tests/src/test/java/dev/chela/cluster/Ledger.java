package dev.chela.cluster;

import dev.chela.mcp.server.Ask;
import dev.chela.mcp.server.McpServer;
import dev.chela.mcp.server.RequestContext;
import dev.chela.mcp.server.Resource;
import dev.chela.mcp.server.TaskSupport;
import dev.chela.mcp.server.Tool;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Optional;

/** A node that writes down each call that it runs, in a file that outlasts it. */
public final class Ledger {
  record Word(String word) {}

  private McpServer server;

  @Tool(description = "Echoes.")
  String echo(String id) throws Exception {
    return work(id, 30);
  }

  @Tool(description = "Asks, then echoes.")
  String ask(String id, @Ask("{id}") Word answer) throws Exception {
    return work(answer.word(), 10);
  }

  @Tool(description = "Has its client come back for the result.")
  String poll(String id, RequestContext context) throws Exception {
    context.releaseConnection();
    return work(id, 200);
  }

  @Tool(description = "Echoes as a task.", task = TaskSupport.OPTIONAL)
  String task(String id, Optional<Integer> millis) throws Exception {
    return work(id, millis.orElse(300));
  }

  @Tool(description = "Says that the page has changed.")
  void touch() {
    server.resourceUpdated("ledger://page");
  }

  @Resource(value = "ledger://page", description = "A page.")
  String page() {
    return "page";
  }

  private static String work(String id, int millis) throws Exception {
    Files.writeString(
        Path.of("ran"), id + "\n", StandardOpenOption.CREATE, StandardOpenOption.APPEND);
    try {
      Thread.sleep(millis);
    } catch (InterruptedException e) {
      System.err.println("interrupted " + id);
    }
    return id;
  }

  public static void main(String[] args) {
    Ledger ledger = new Ledger();
    ledger.server = McpServer.builder("ledger", "1").add(ledger).build();
    ledger.server.run(args);
  }
}
