package dev.chela.mcp.client.catalogue;

import static java.util.Objects.requireNonNull;

import dev.chela.mcp.client.CallOptions;
import dev.chela.mcp.client.McpClient;
import dev.chela.mcp.client.internal.Callbacks;
import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.JsonException;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.McpException;
import dev.chela.mcp.protocol.Registration;
import dev.chela.mcp.protocol.ToolDefinition;
import dev.chela.mcp.protocol.ToolResult;
import dev.chela.mcp.protocol.internal.spelling.Spelling;
import dev.chela.mcp.protocol.internal.threads.Threads;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The tools of many servers, under names that any model provider accepts.
 *
 * <p>A server is started when it is first needed, and all callers share it. One that is dead or
 * hangs costs only its own tools. Any number of threads may use a catalogue.
 *
 * <p>A tool's name is {@code server__tool}, cleaned and cut to match {@code
 * [a-zA-Z][a-zA-Z0-9_-]{0,63}}. Names are distinct even if case is ignored, and do not depend on
 * which servers are up. For the life of a catalogue, a name never passes to another tool.
 */
public final class Catalogue implements AutoCloseable {
  private final Timeouts timeouts;
  private final Predicate<String> allowed;
  private final BiConsumer<String, McpClient.Builder> preparation;
  private final Names names = new Names();
  private final List<Runnable> listeners = new CopyOnWriteArrayList<>();
  private final Callbacks listenerQueue = new Callbacks(Threads.SHARED);

  /** Every server that has been put, in that order, including those that were removed. */
  private final List<Server> servers = new CopyOnWriteArrayList<>();

  private final Map<String, Server> byName = new ConcurrentHashMap<>();
  private volatile boolean closed;

  private Catalogue(Builder builder) {
    allowed = builder.allowed;
    preparation = builder.preparation;
    timeouts =
        new Timeouts(
            builder.listWait,
            builder.idleTimeout,
            builder.failuresToPause,
            builder.firstPause,
            builder.longestPause);
  }

  /** Returns an empty catalogue with the default settings. */
  public static Catalogue create() {
    return builder().build();
  }

  /** Starts describing a catalogue. */
  public static Builder builder() {
    return new Builder();
  }

  /** Adds or replaces a server, with all of its tools. */
  public void put(String server, McpClient.Builder client) {
    put(server, client, tool -> true);
  }

  /** Adds or replaces a server, with the tools that pass a filter. */
  public void put(String server, McpClient.Builder client, Predicate<ToolDefinition> filter) {
    requireNonNull(client);
    put(server, () -> client, filter);
  }

  /**
   * Adds or replaces a server, without connecting. Calls to one that is replaced run to their end.
   *
   * @param client asked for each new connection; if it throws, that server alone has failed
   * @param filter sees tools as the server lists them; one that it refuses cannot be called either
   */
  public synchronized void put(
      String server, Supplier<McpClient.Builder> client, Predicate<ToolDefinition> filter) {
    requireOpen();
    requireNonNull(client);
    requireNonNull(filter);
    Set<McpClient.Builder> marked =
        Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));
    Supplier<McpClient.Builder> prepared =
        () -> {
          McpClient.Builder builder = client.get();
          preparation.accept(server, builder);
          // The supplier may return the same builder each time. Add the interceptor once.
          if (marked.add(builder)) {
            builder.intercept(Refusals::markTasks);
          }
          return builder;
        };
    if (!byName.containsKey(server)) {
      names.prefix(server);
      Server added = new Server(server, names, timeouts, this::changed);
      byName.put(server, added);
      servers.add(added);
    }
    requireNonNull(byName.get(server)).reset(new Connection.Source(prepared, filter));
    changed();
  }

  /** Removes a server, and returns whether it was there. Calls to it run to their end. */
  public boolean remove(String server) {
    Server known = byName.get(server);
    boolean removed = known != null && known.reset(null);
    if (removed) {
      changed();
    }
    return removed;
  }

  /**
   * Returns every server's tools. Servers that have not been listed are asked in parallel; one that
   * fails or outlasts the {@linkplain Builder#listWait wait} is left out until it answers. A server
   * that has been listed keeps its tools while it is idle or down.
   */
  public List<CatalogueTool> tools() {
    return tools(server -> true);
  }

  /** Like {@link #tools()}, for the servers whose names pass a test. No other is started. */
  public List<CatalogueTool> tools(Predicate<String> serverNames) {
    requireOpen();
    List<Server> chosen = servers.stream().filter(server -> serverNames.test(server.name)).toList();
    chosen.stream().map(Server::update).toList().forEach(Runnable::run);
    return chosen.stream()
        .flatMap(server -> server.knownTools().stream())
        .filter(tool -> allowed.test(tool.name()))
        .toList();
  }

  /**
   * Returns the tool of this name, if there is one. Only its own server is started.
   *
   * @throws McpException if that server is unavailable
   */
  public Optional<CatalogueTool> find(String name) {
    return withTool(name, new CallOptions(), (server, lease, tool) -> tool);
  }

  /** Returns the one server that could have a tool of this name, without starting any. */
  public Optional<String> serverOf(String name) {
    return Optional.ofNullable(names.owner(name))
        .map(byName::get)
        .filter(Server::exists)
        .map(server -> server.name);
  }

  /** Calls a tool with the default options. */
  public ToolResult call(String name, @Nullable String arguments) {
    return call(name, arguments, new CallOptions());
  }

  /** Calls a tool with the JSON text that a model wrote. Null or blank text means no arguments. */
  public ToolResult call(String name, @Nullable String arguments, CallOptions options) {
    return call(name, arguments, options, tool -> true);
  }

  /**
   * Calls a tool for someone who is offered only some. A name that fails the test is neither called
   * nor suggested.
   */
  public ToolResult call(
      String name, @Nullable String arguments, CallOptions options, Predicate<String> offered) {
    JsonObject json;
    try {
      json = ModelText.arguments(arguments);
    } catch (JsonException e) {
      return ToolResult.error(
          "%s was not called. Send its arguments as one JSON object. %s"
              .formatted(Json.describe(name), e.getMessage()));
    }
    return call(name, json, options, offered);
  }

  /**
   * Calls a tool, starting only its own server, and returns its result unchanged. An unknown name
   * or a failure of the server is an error result that is written for a model.
   *
   * @throws CancellationException if the call is cancelled or its thread is interrupted
   */
  public ToolResult call(String name, JsonObject arguments, CallOptions options) {
    return call(name, arguments, options, tool -> true);
  }

  private ToolResult call(
      String name, JsonObject arguments, CallOptions options, Predicate<String> offered) {
    ToolWork<ToolResult> send =
        (server, lease, tool) -> send(server, lease, tool, arguments, options);
    try {
      return (offered.test(name) ? withTool(name, options, send) : Optional.<ToolResult>empty())
          .orElseGet(() -> withCallersOwnTool(name, options, offered, send));
    } catch (McpException e) {
      return ToolResult.error(
          "%s was not called, because server %s is unavailable. %s"
              .formatted(
                  Json.describe(name),
                  Json.describe(meantServer(name).map(server -> server.name).orElse("")),
                  ModelText.cause(e.getMessage())));
    }
  }

  /**
   * Lends a server's client, as for its resources and prompts. The connection stays open while
   * {@code work} runs; do not keep or close the client. The tool filter does not apply to it.
   *
   * @throws IllegalArgumentException if there is no such server
   * @throws McpException if the server is unavailable
   */
  public <T extends @Nullable Object> T withClient(String server, Function<McpClient, T> work) {
    return withClient(server, new CallOptions(), work);
  }

  /** Lends a client that has these options, which also bound the wait for the connection. */
  public <T extends @Nullable Object> T withClient(
      String server, CallOptions options, Function<McpClient, T> work) {
    Server known = server(server);
    Server.Lease lease = known.lease(options, false);
    try {
      return known.use(lease, client -> work.apply(client.with(options)));
    } finally {
      known.release(lease.connection());
    }
  }

  /**
   * Returns a name among a server's for a tool that the host provides itself; the same one each
   * time. List the server first, so that its own tools have the first choice.
   *
   * @throws IllegalArgumentException if there is no such server
   */
  public String reserveName(String server, String tool) {
    return names.reserve(server(server).name, tool);
  }

  /**
   * Returns what a server would offer if it listed these tools, without asking it.
   *
   * @throws IllegalArgumentException if there is no such server
   */
  public List<CatalogueTool> name(String server, List<ToolDefinition> tools) {
    return name(server(server), tools);
  }

  private List<CatalogueTool> name(Server server, List<ToolDefinition> tools) {
    List<ToolDefinition> passed = tools.stream().filter(server.filter()).toList();
    return names.name(server.name, passed).values().stream()
        .filter(tool -> allowed.test(tool.name()))
        .toList();
  }

  /** Returns how each server stands, in the order in which they were first put. Starts none. */
  public List<ServerStatus> status() {
    return servers.stream().filter(Server::exists).map(Server::status).toList();
  }

  /**
   * Runs {@code listener} when {@link #tools()} may give something new. Listeners run one at a time
   * on a thread of the catalogue's, and may call it.
   */
  public Registration onChange(Runnable listener) {
    requireNonNull(listener);
    // Wrapped, so that a listener which is added twice is two registrations.
    Runnable registered =
        () -> {
          if (!closed) {
            listener.run();
          }
        };
    listeners.add(registered);
    return () -> listeners.remove(registered);
  }

  /** Fails the calls in flight and ends every connection. Child processes have gone on return. */
  @Override
  public void close() {
    synchronized (this) {
      closed = true;
    }
    servers.stream().map(Server::close).toList().forEach(CompletableFuture::join);
  }

  private interface ToolWork<T> {
    T apply(Server server, Server.Lease lease, CatalogueTool tool);
  }

  private <T> Optional<T> withTool(String name, CallOptions options, ToolWork<T> work) {
    requireOpen();
    String owner = allowed.test(name) ? names.owner(name) : null;
    Server server = owner == null ? null : byName.get(owner);
    // A miss is checked against a new list: the notice of a new tool may be late, or never come.
    for (int attempt = 0; attempt < 2 && server != null && server.exists(); attempt++) {
      Server.Lease lease = server.lease(options, attempt > 0);
      try {
        CatalogueTool tool = lease.tools().get(name);
        if (tool != null && lease.connection().source.filter().test(tool.original())) {
          return Optional.of(work.apply(server, lease, tool));
        }
      } finally {
        server.release(lease.connection());
      }
    }
    return Optional.empty();
  }

  /**
   * Deals with a name that the shared list lacks. A server may show each caller other tools, so it
   * is asked with this caller's options, and its answer is kept from the shared list.
   */
  private ToolResult withCallersOwnTool(
      String name, CallOptions options, Predicate<String> offered, ToolWork<ToolResult> work) {
    Server server = meantServer(name).orElse(null);
    if (server == null || server.status().state() != ServerStatus.State.READY) {
      return ModelText.unknown(name, List.of());
    }
    Server.Lease lease = server.lease(options, false);
    try {
      List<CatalogueTool> own =
          name(server, lease.connection().client().with(options).listTools()).stream()
              .filter(tool -> offered.test(tool.name()))
              .toList();
      return own.stream()
          .filter(tool -> tool.name().equals(name))
          .findFirst()
          .map(tool -> work.apply(server, lease, tool))
          .orElseGet(() -> ModelText.unknown(name, own));
    } finally {
      server.release(lease.connection());
    }
  }

  /** Returns the server that a name points to, or the only one. Any other may be someone else's. */
  private Optional<Server> meantServer(String name) {
    List<Server> all = servers.stream().filter(Server::exists).toList();
    return Optional.ofNullable(names.owner(name))
        .map(byName::get)
        .or(() -> all.size() == 1 ? Optional.of(all.get(0)) : Optional.empty());
  }

  private static ToolResult send(
      Server server,
      Server.Lease lease,
      CatalogueTool tool,
      JsonObject arguments,
      CallOptions options) {
    try {
      return server.use(
          lease,
          client -> client.callTool(tool.original().name(), arguments, options.uncheckedOutput()));
    } catch (McpException e) {
      return ModelText.failure(tool, e);
    }
  }

  private Server server(String name) {
    requireOpen();
    Server server = byName.get(name);
    if (server == null || !server.exists()) {
      String hint = Spelling.suggestion(name, status().stream().map(ServerStatus::name).toList());
      throw new IllegalArgumentException(
          "There is no server named " + Json.describe(name) + "." + hint);
    }
    return server;
  }

  private void changed() {
    listeners.forEach(listenerQueue::runOnce);
  }

  private void requireOpen() {
    if (closed) {
      throw new IllegalStateException("The catalogue is closed");
    }
  }

  /** Describes a catalogue. Each setter checks its value at once. */
  public static final class Builder {
    private Duration listWait = Duration.ofSeconds(5);
    private @Nullable Duration idleTimeout = Duration.ofMinutes(10);
    private int failuresToPause = 3;
    private Duration firstPause = Duration.ofSeconds(5);
    private Duration longestPause = Duration.ofMinutes(5);
    private Predicate<String> allowed = name -> true;
    private BiConsumer<String, McpClient.Builder> preparation = (server, client) -> {};

    private Builder() {}

    /** Adds a step that is given each server's name and builder before it is connected to. */
    public Builder prepare(BiConsumer<String, McpClient.Builder> step) {
      preparation = preparation.andThen(step);
      return this;
    }

    /**
     * Sets a test of {@code server__tool} names, which is asked anew on each use. A tool that fails
     * it is not listed, suggested or called.
     */
    public Builder allow(Predicate<String> names) {
      allowed = requireNonNull(names);
      return this;
    }

    /** Sets how long {@link Catalogue#tools()} waits for a server; the default is 5 seconds. */
    public Builder listWait(Duration wait) {
      listWait = Threads.requirePositive("listWait", wait);
      return this;
    }

    /** Sets how long a server may go unused before it is shut down; the default is 10 minutes. */
    public Builder idleTimeout(Duration timeout) {
      idleTimeout = Threads.requirePositive("idleTimeout", timeout);
      return this;
    }

    /** Switches idle shutdown off, as for servers that keep state in memory. */
    public Builder keepConnections() {
      idleTimeout = null;
      return this;
    }

    /**
     * Sets how many failures in a row pause a server, and for how long. Each further failure
     * doubles the pause, up to the longest. The defaults are 3, 5 seconds and 5 minutes.
     */
    public Builder pauseAfter(int failures, Duration first, Duration longest) {
      if (failures < 1) {
        throw new IllegalArgumentException("failures must be positive, but was " + failures);
      } else if (longest.compareTo(Threads.requirePositive("The first pause", first)) < 0) {
        throw new IllegalArgumentException(
            "The longest pause, " + longest + ", is shorter than the first, " + first);
      }
      failuresToPause = failures;
      firstPause = first;
      longestPause = longest;
      return this;
    }

    /** Returns an empty catalogue. */
    public Catalogue build() {
      return new Catalogue(this);
    }
  }
}
