package dev.chela.openclaw.diagnosis;

import dev.chela.cli.ChelaException;
import dev.chela.cli.lint.Finding;
import dev.chela.cli.targets.ShellWords;
import dev.chela.mcp.client.McpClient;
import dev.chela.mcp.client.ServerDescription;
import dev.chela.mcp.client.catalogue.Catalogue;
import dev.chela.mcp.client.catalogue.CatalogueTool;
import dev.chela.mcp.client.catalogue.ServerStatus;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.McpException;
import dev.chela.mcp.protocol.Revision;
import dev.chela.mcp.protocol.internal.threads.Threads;
import dev.chela.openclaw.registry.Connections;
import dev.chela.openclaw.registry.SavedServer;
import dev.chela.openclaw.registry.UtilityTools;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What connecting to one saved server showed. */
public final class Probe {
  private static final int AT_ONCE = 16;
  private static final String NO_ANNOTATIONS =
      "tools have no safety annotations; calls require approval in prompting session postures";

  final SavedServer server;
  private final List<Issue> issues = new ArrayList<>();

  /** The latest list of tools, as the server sent it. */
  private final List<JsonObject> pages = new CopyOnWriteArrayList<>();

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

  /** Returns what will not work as meant, although Chela can use the server. */
  public List<Issue> issues() {
    return List.copyOf(issues);
  }

  /** Returns the names of all its tools and utility tools, filtered out or not. */
  List<String> allNames() {
    List<String> names = new ArrayList<>();
    pages.forEach(page -> names.addAll(page.objects("tools", tool -> tool.string("name", ""))));
    Stream.of("resources_list", "resources_read", "prompts_list", "prompts_get")
        .filter(tool -> capabilities.containsKey(tool.replaceFirst("_.*", "")))
        .forEach(names::add);
    return names;
  }

  String prefix() {
    return prefix;
  }

  private McpClient.Builder client() {
    return Connections.client(server.direct())
        .intercept(
            (call, next) -> {
              long start = System.nanoTime();
              JsonObject result = next.proceed(call);
              if (call.method().equals("tools/list")) {
                boolean isFirstPage = !call.params().containsKey("cursor");
                noteListing(isFirstPage, result, System.nanoTime() - start);
              }
              return result;
            });
  }

  private synchronized void noteListing(boolean isFirstPage, JsonObject page, long nanos) {
    if (isFirstPage) {
      pages.clear();
    }
    pages.add(page);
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
      listed = pages.stream().mapToInt(page -> page.list("tools").size()).sum();
      issues.addAll(Filters.unmatched(server, allNames()));
      if (asOpenClaw) {
        compareWithOpenClaw(description.revision());
      }
    } catch (McpException e) {
      failure = explain(e);
    }
  }

  private void compareWithOpenClaw(Revision revision) {
    String typed = ShellWords.quote(name());
    boolean isProxied = server.isWrapped();
    if (!isProxied
        && listingNanos > 1_500_000_000
        && !server.written().containsKey("requestTimeoutMs")) {
      issues.add(
          Issue.warning(
              "listing its tools took "
                  + listingNanos / 1_000_000
                  + " ms, and OpenClaw allows 1500; run chela mcp configure "
                  + typed
                  + " --timeout 60"));
    }
    if (!isProxied && OpenClawRules.REVISION.isBefore(revision) && !listsForOpenClaw()) {
      isProxied = true;
      issues.add(
          Issue.error(
              "it speaks only "
                  + revision
                  + ", which OpenClaw does not; run chela mcp wrap "
                  + typed));
    }
    List<Finding> left = OpenClawRules.check(OpenClawRules.throughProxy(pages), server::admits);
    for (Finding refusal : isProxied ? left : OpenClawRules.check(pages, server::admits)) {
      String advice =
          left.isEmpty() ? "Run chela mcp wrap " + typed + ", which mends that." : refusal.fix();
      issues.add(Issue.error(refusal.subject() + ": " + refusal.problem() + " " + advice));
    }
  }

  /** Lists the tools again in OpenClaw's revision, where they may differ, if the server has it. */
  private boolean listsForOpenClaw() {
    McpClient older;
    try {
      older = client().revision(OpenClawRules.REVISION).connect();
    } catch (McpException e) {
      return false;
    }
    try (older) {
      var unused = older.listTools();
      return true;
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
