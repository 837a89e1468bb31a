package dev.chela.openclaw.diagnosis;

import dev.chela.mcp.client.McpClient;
import dev.chela.mcp.client.ServerDescription;
import dev.chela.mcp.client.catalogue.Catalogue;
import dev.chela.mcp.client.catalogue.CatalogueTool;
import dev.chela.mcp.client.catalogue.ServerStatus;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.McpException;
import dev.chela.mcp.protocol.Revision;
import dev.chela.mcp.protocol.internal.Threads;
import dev.chela.openclaw.ChelaException;
import dev.chela.openclaw.registry.Connections;
import dev.chela.openclaw.registry.SavedServer;
import dev.chela.openclaw.registry.UtilityTools;
import dev.chela.openclaw.targets.ShellWords;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What connecting to one saved server showed. */
public final class Probe {
  private static final int AT_ONCE = 16;
  private static final String NO_ANNOTATIONS =
      "tools have no safety annotations; calls require approval in prompting session postures";

  final SavedServer server;
  final List<String> problemsForOpenClaw = new ArrayList<>();
  private String prefix = "";
  private List<CatalogueTool> tools = List.of();
  private List<CatalogueTool> utilities = List.of();
  private JsonObject capabilities = JsonObject.EMPTY;
  private @Nullable String failure;
  private volatile int listed;
  private volatile long listingNanos;

  private Probe(SavedServer server) {
    this.server = server;
  }

  /**
   * Probes servers side by side.
   *
   * @param asOpenClaw whether to find out, too, if OpenClaw's older client would get on with them
   */
  public static List<Probe> run(List<SavedServer> servers, boolean asOpenClaw) {
    List<Probe> probes = servers.stream().map(Probe::new).toList();
    Semaphore turns = new Semaphore(AT_ONCE);
    // Each server's own timeouts bound the wait.
    try (Catalogue catalogue = Catalogue.builder().listWait(Duration.ofDays(1)).build()) {
      probes.forEach(probe -> catalogue.put(probe.name(), probe::client, probe.server::offers));
      List<CompletableFuture<Void>> running = new ArrayList<>();
      for (Probe probe : probes) {
        turns.acquireUninterruptibly();
        running.add(
            CompletableFuture.runAsync(() -> probe.examine(catalogue, asOpenClaw), Threads::execute)
                .whenComplete((done, failed) -> turns.release()));
      }
      running.forEach(CompletableFuture::join);
    }
    return probes;
  }

  /** Returns the server's name. */
  public String name() {
    return server.name();
  }

  /** Returns why it failed and what to do, with no secret in it; or null. */
  public @Nullable String failure() {
    return failure;
  }

  /** Returns its tools, the utility tools included. */
  public List<CatalogueTool> tools() {
    return Stream.concat(tools.stream(), utilities.stream()).toList();
  }

  /** Returns the qualified names of those. */
  public List<String> toolNames() {
    return tools().stream().map(CatalogueTool::name).toList();
  }

  /** Returns its member of {@code probe --json}: a summary, or else a diagnostic. */
  public JsonObject json() {
    if (failure != null) {
      return JsonObject.of(
          "serverName",
          name(),
          "safeServerName",
          prefix,
          "launchSummary",
          server.launch(),
          "message",
          failure);
    }
    String approval = server.written().object("codex").string("defaultToolsApprovalMode", "auto");
    boolean annotated =
        tools.stream()
            .anyMatch(
                tool ->
                    tool.original().json().object("annotations").keySet().stream()
                        .anyMatch(key -> key.endsWith("Hint")));
    JsonObject.Builder changes = JsonObject.builder();
    Stream.of("tools", "resources", "prompts")
        .forEach(kind -> changes.put(kind, capabilities.object(kind).isTrue("listChanged")));
    JsonObject listChanged = changes.build();
    return JsonObject.builder()
        .put("launch", server.launch())
        .put("tools", tools.size())
        .put("codexApprovalMode", approval)
        .putOptional("approvalHint", approval.equals("auto") && !annotated ? NO_ANNOTATIONS : null)
        .put("requestTimeoutMs", server.requestMillis())
        .putOptional(
            "supportsParallelToolCalls",
            server.written().isTrue("supportsParallelToolCalls") ? true : null)
        .putOptional("filteredTools", listed > tools.size() ? listed - tools.size() : null)
        .putOptional("resources", capabilities.containsKey("resources") ? true : null)
        .putOptional("prompts", capabilities.containsKey("prompts") ? true : null)
        .putOptional("listChanged", listChanged.containsValue(true) ? listChanged : null)
        .build();
  }

  /** Returns what will keep OpenClaw from using the server, although Chela can. */
  public List<String> problemsForOpenClaw() {
    return List.copyOf(problemsForOpenClaw);
  }

  private McpClient.Builder client() {
    return Connections.client(server.direct())
        .intercept(
            (call, next) -> {
              long start = System.nanoTime();
              JsonObject result = next.proceed(call);
              if (call.method().equals("tools/list")) {
                boolean isFirstPage = !call.params().containsKey("cursor");
                noteListing(isFirstPage, result.list("tools").size(), System.nanoTime() - start);
              }
              return result;
            });
  }

  private synchronized void noteListing(boolean isFirstPage, int count, long nanos) {
    listed = count + (isFirstPage ? 0 : listed);
    listingNanos = nanos + (isFirstPage ? 0 : listingNanos);
  }

  private void examine(Catalogue catalogue, boolean asOpenClaw) {
    try {
      tools = catalogue.tools(name()::equals);
      ServerStatus status =
          catalogue.status().stream()
              .filter(each -> each.name().equals(name()))
              .findFirst()
              .orElseThrow();
      prefix = status.prefix();
      if (status.cause() != null) {
        throw status.cause();
      }
      ServerDescription description = catalogue.withClient(name(), McpClient::server);
      capabilities = description.capabilities();
      utilities = new UtilityTools(catalogue).of(List.of(server));
      catalogue.remove(name());
      if (asOpenClaw && !server.isWrapped()) {
        compareWithOpenClaw(description.revision());
      }
    } catch (McpException e) {
      failure = explain(e);
    }
  }

  private void compareWithOpenClaw(Revision revision) {
    String typed = ShellWords.quote(name());
    if (listingNanos > 1_500_000_000 && !server.written().containsKey("requestTimeoutMs")) {
      problemsForOpenClaw.add(
          "listing its tools took "
              + listingNanos / 1_000_000
              + " ms, and OpenClaw allows 1500; run chela mcp configure "
              + typed
              + " --timeout 60");
    }
    if (revision.isStateless()) {
      try {
        Connections.client(server).revision(Revision.V2025_11_25).connect().close();
      } catch (McpException e) {
        problemsForOpenClaw.add(
            "it speaks only "
                + revision
                + ", which OpenClaw does not; run chela mcp wrap "
                + typed);
      }
    }
  }

  private String explain(McpException cause) {
    String message =
        server.conceal(
            String.valueOf(
                (cause.getCause() instanceof ChelaException ours ? ours : cause).getMessage()));
    if (message.contains("HTTP 401") && !server.direct().usesOAuth()) {
      return message
          + "\nIt wants credentials: give it --auth oauth and run chela mcp login "
          + ShellWords.quote(name())
          + ", or a --header 'Authorization: Bearer ${TOKEN}'";
    }
    return message.replace("(connectTimeout)", "(--connect-timeout allows more time)");
  }
}
