package dev.chela.openclaw.registry;

import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.ResourceDefinition;
import dev.chela.mcp.protocol.Revision;
import dev.chela.mcp.protocol.ToolDefinition;
import dev.chela.mcp.server.McpServer;
import java.nio.file.Path;
import java.util.List;
import java.util.TreeMap;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/** A stdio server whose arguments name its quirks. */
public final class SampleServer {
  private SampleServer() {}

  public static List<String> java(Class<?> main, String... args) {
    return Stream.concat(
            Stream.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                main.getName()),
            Stream.of(args))
        .toList();
  }

  public static JsonObject entry(String... quirks) {
    List<String> command = java(SampleServer.class, quirks);
    return JsonObject.of("command", command.get(0), "args", command.subList(1, command.size()));
  }

  public static McpServer.Builder builder() {
    return McpServer.builder("sample", "1")
        .tool(
            ToolDefinition.of("env", "Its environment."),
            (arguments, context) -> new TreeMap<>(System.getenv()).toString())
        .tool(
            ToolDefinition.of("pid", "Its process."),
            (arguments, context) -> ProcessHandle.current().pid())
        .tool(ToolDefinition.of("delete.all", "Deletes."), (arguments, context) -> "deleted")
        .resource(
            ResourceDefinition.of("notes://a", "a", "A note."), (arguments, context) -> "the note");
  }

  public static void main(String[] args) {
    List<String> quirks = List.of(args);
    if (quirks.contains("crash")) {
      System.err.println("cannot use " + System.getenv("DB"));
      System.exit(3);
    } else if (quirks.contains("chatty")) {
      System.out.println("Starting up");
    }
    McpServer.Builder server = builder();
    if (quirks.contains("newest")) {
      server.revisions(Revision.V2026_07_28);
    }
    server
        .intercept(
            (call, next) -> {
              LockSupport.parkNanos(
                  quirks.contains("slow") && call.method().equals("tools/list")
                      ? 1_600_000_000
                      : 0);
              return next.proceed(call);
            })
        .build()
        .run();
  }
}
