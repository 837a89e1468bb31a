package dev.chela.mcp.server;

import static java.util.Objects.requireNonNull;

import dev.chela.mcp.protocol.Authenticator;
import dev.chela.mcp.protocol.Caller;
import dev.chela.mcp.protocol.Definition;
import dev.chela.mcp.protocol.Implementation;
import dev.chela.mcp.protocol.Interceptor;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.Limits;
import dev.chela.mcp.protocol.PromptDefinition;
import dev.chela.mcp.protocol.ResourceDefinition;
import dev.chela.mcp.protocol.Revision;
import dev.chela.mcp.protocol.RpcException;
import dev.chela.mcp.protocol.Store;
import dev.chela.mcp.protocol.ToolDefinition;
import dev.chela.mcp.protocol.internal.messages.Topic;
import dev.chela.mcp.protocol.internal.messages.WarmUp;
import dev.chela.mcp.protocol.internal.threads.Threads;
import dev.chela.mcp.protocol.transport.Service;
import dev.chela.mcp.protocol.transport.Session;
import dev.chela.mcp.schema.DeclarationException;
import dev.chela.mcp.schema.JsonTypes;
import dev.chela.mcp.server.internal.calls.Settings;
import dev.chela.mcp.server.internal.declaring.Declarations;
import dev.chela.mcp.server.internal.declaring.PackageScan;
import dev.chela.mcp.server.internal.offerings.Entry;
import dev.chela.mcp.server.internal.offerings.Uris;
import dev.chela.mcp.server.internal.questions.StateCipher;
import dev.chela.mcp.server.internal.serving.Engine;
import dev.chela.mcp.server.internal.serving.Launch;
import dev.chela.mcp.server.internal.serving.ServerConnection;
import dev.chela.mcp.stdio.StdioServer;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * An MCP server. It speaks every revision at once, to any number of clients, and is safe for any
 * thread.
 *
 * <pre>{@code
 * McpServer.builder("calculator", "1.0").add(new Calculator()).build().run(args);
 * }</pre>
 */
public final class McpServer implements Service, AutoCloseable {
  private final Engine engine;

  private McpServer(Engine engine) {
    this.engine = engine;
  }

  /** Starts describing a server that gives clients this name and version. */
  public static Builder builder(String name, String version) {
    WarmUp.start();
    return new Builder(Implementation.of(name, version));
  }

  /**
   * Sends {@link System#out} to standard error from now on, as serving on stdio does. Call it on
   * the first line of {@code main} if the application prints, or sets up logging, before {@link
   * #run}.
   */
  public static void claimStdout() {
    StdioServer.claimStdout();
  }

  /**
   * Serves as the command line says, and never returns. With no arguments that is on stdio: when
   * the client closes standard input, running calls finish and the JVM exits with code 0. With
   * {@code --transport streamable-http} or {@code sse} it listens on {@code --host} (127.0.0.1) and
   * {@code --port} (8080) until the JVM is told to exit, and lets running calls finish first.
   * {@code --store URL} shares its state with other nodes. A wrong argument prints the usage and
   * exits with code 2.
   */
  public void run(String... args) {
    Launch.run(this, engine, args);
  }

  /**
   * Adds the annotated methods of {@code handlers} while the server runs, and tells the clients.
   * One that has a name in use replaces the earlier one.
   *
   * @throws DeclarationException if a method cannot be served; nothing is added then
   */
  public void add(Object handlers) {
    for (Entry entry : new Declarations(engine.settings).add(handlers).entries()) {
      engine.changes.listChanged(engine.offerings.add(entry));
    }
  }

  /**
   * Adds a tool while the server runs, or replaces the one of that name, and tells the clients.
   *
   * @throws DeclarationException if the name or a schema is not one that hosts accept
   */
  public void addTool(ToolDefinition tool, Handler handler) {
    add(new Declarations.Plain(tool, handler));
  }

  /** Removes a tool and tells the clients. Returns whether there was one. Running calls finish. */
  public boolean removeTool(String name) {
    return announced(engine.offerings.tools.remove(name), Topic.TOOLS);
  }

  /**
   * Adds a resource or a template while the server runs, or replaces the one with that URI, and
   * tells the clients. See {@link Builder#offerResources} if it is the first.
   *
   * @throws DeclarationException if the URI or template is malformed
   */
  public void addResource(ResourceDefinition resource, Handler handler) {
    add(new Declarations.Plain(resource, handler));
  }

  /** Removes a resource or a template and tells the clients. Returns whether there was one. */
  public boolean removeResource(String uri) {
    String key = Uris.normal(uri);
    return announced(
        engine.offerings.resources.remove(key) || engine.offerings.templates.remove(key),
        Topic.RESOURCES);
  }

  /**
   * Adds a prompt while the server runs, or replaces the one of that name, and tells the clients.
   * See {@link Builder#offerPrompts} if it is the first.
   */
  public void addPrompt(PromptDefinition prompt, Handler handler) {
    add(new Declarations.Plain(prompt, handler));
  }

  /** Removes a prompt and tells the clients. Returns whether there was one. */
  public boolean removePrompt(String name) {
    return announced(engine.offerings.prompts.remove(name), Topic.PROMPTS);
  }

  /** Tells the clients that have subscribed to a resource that it has changed. */
  public void resourceUpdated(String uri) {
    engine.changes.resourceUpdated(requireNonNull(uri));
  }

  /** Tells the clients to list the tools again, as when a {@link Builder#filter} has changed. */
  public void toolsChanged() {
    engine.changes.listChanged(Topic.TOOLS);
  }

  /** Tells the clients to list the resources and templates again. */
  public void resourcesChanged() {
    engine.changes.listChanged(Topic.RESOURCES);
  }

  /** Tells the clients to list the prompts again. */
  public void promptsChanged() {
    engine.changes.listChanged(Topic.PROMPTS);
  }

  /**
   * Sends a notification of your own to each client that has a session with this process, and
   * returns whether there was one. Revision 2026-07-28 has no way to carry it.
   */
  public boolean notifySessions(String method, JsonObject params) {
    return engine.changes.notifySessions(method, params);
  }

  @Override
  public String name() {
    return engine.settings.name;
  }

  @Override
  public Store store() {
    return engine.settings.store;
  }

  @Override
  public @Nullable Authenticator authenticator() {
    return engine.settings.authenticator;
  }

  @Override
  public Duration shutdownGrace() {
    return engine.settings.shutdownGrace;
  }

  @Override
  public Limits limits() {
    return engine.settings.limits;
  }

  @Override
  public InstantSource clock() {
    return engine.settings.clock;
  }

  @Override
  public Connection connect(Session session) {
    return new ServerConnection(engine, session);
  }

  /**
   * Fails the running tasks, ends the subscription streams and stops listening to the store. Later
   * requests are refused, and ordinary calls that are running finish. It closes no transport, store
   * or executor.
   */
  @Override
  public void close() {
    engine.close();
  }

  private boolean announced(boolean changed, Topic list) {
    if (changed) {
      engine.changes.listChanged(list);
    }
    return changed;
  }

  /** Describes a server. Each setter checks its value at once. */
  public static final class Builder {
    private final Settings settings;
    private final List<Object> handlers = new ArrayList<>();
    private @Nullable Store store;

    private Builder(Implementation info) {
      settings = new Settings(info);
    }

    /** Serves the annotated methods of an object, inherited ones too. */
    public Builder add(Object handlers) {
      this.handlers.add(requireNonNull(handlers));
      return this;
    }

    /**
     * Serves every concrete class in or under a package that has annotated methods, inherited ones
     * too. Each is made now, in order of name, with its constructor that takes nothing. This needs
     * {@code io.github.classgraph:classgraph}, and searches the thread's context class loader.
     *
     * @throws DeclarationException if there is no such class, one has no such constructor, or two
     *     would serve the same method
     * @throws IllegalStateException if ClassGraph is missing, or a constructor fails
     */
    public Builder scan(String packageName) {
      return scan(packageName, PackageScan::construct);
    }

    /**
     * Like {@link #scan(String)}, but asks {@code instances} for each class's object, as in {@code
     * scan("com.acme", context::getBean)}. It may return a proxy, and never null.
     */
    public Builder scan(String packageName, Function<Class<?>, Object> instances) {
      handlers.addAll(PackageScan.objects(packageName, requireNonNull(instances)));
      return this;
    }

    /** Serves a tool that is not an annotated method. */
    public Builder tool(ToolDefinition tool, Handler handler) {
      return add(new Declarations.Plain(requireNonNull(tool), requireNonNull(handler)));
    }

    /** Serves a resource or a template that is not an annotated method. */
    public Builder resource(ResourceDefinition resource, Handler handler) {
      return add(new Declarations.Plain(requireNonNull(resource), requireNonNull(handler)));
    }

    /** Serves a prompt that is not an annotated method. */
    public Builder prompt(PromptDefinition prompt, Handler handler) {
      return add(new Declarations.Plain(requireNonNull(prompt), requireNonNull(handler)));
    }

    /** Declares resources though there are none yet. A client learns only on connecting. */
    public Builder offerResources() {
      settings.offersResources = true;
      return this;
    }

    /** Declares prompts though there are none yet. A client learns only on connecting. */
    public Builder offerPrompts() {
      settings.offersPrompts = true;
      return this;
    }

    /**
     * Shows each caller only the tools, resources and prompts that {@code visible} accepts. To that
     * caller the others do not exist, in lists or in calls. With several filters, all must accept.
     */
    public Builder filter(BiPredicate<Caller, Definition> visible) {
      settings.filter =
          settings.filter == null ? requireNonNull(visible) : settings.filter.and(visible);
      return this;
    }

    /**
     * Sets how Java types map to JSON, as with your own mapper; the default is the standard way.
     */
    public Builder types(JsonTypes types) {
      settings.types = requireNonNull(types);
      return this;
    }

    /** Sets how long a client may take over a round of questions; the default is 10 minutes. */
    public Builder answerTimeout(Duration timeout) {
      settings.answerTimeout = Threads.requirePositive("answerTimeout", timeout);
      return this;
    }

    /**
     * Sets the 32-byte keys for request state: the first encrypts, and any decrypts. By default
     * they are those in {@code CHELA_STATE_KEY}. With none, each process makes its own, so a
     * question that was open across a restart has to be asked again.
     */
    public Builder stateKeys(List<byte[]> keys) {
      if (keys.isEmpty() || keys.stream().anyMatch(key -> key.length != StateCipher.KEY_BYTES)) {
        throw new IllegalArgumentException(
            "stateKeys needs one or more keys of " + StateCipher.KEY_BYTES + " bytes each");
      }
      settings.stateKeys = keys.stream().map(byte[]::clone).toList();
      return this;
    }

    /** Sets a name to show people. */
    public Builder title(String title) {
      settings.info = settings.info.with("title", requireNonNull(title));
      return this;
    }

    /** Sets advice for the model on using the server as a whole. */
    public Builder instructions(String instructions) {
      settings.instructions = requireNonNull(instructions);
      return this;
    }

    /**
     * Adds an interceptor around every request. The first one added is the outermost. A request for
     * something that a {@link #filter} or a scope hides is refused before any interceptor sees it.
     */
    public Builder intercept(Interceptor interceptor) {
      settings.interceptors.add(requireNonNull(interceptor));
      return this;
    }

    /** Declares a capability of your own, such as {@code experimental} or {@code extensions}. */
    public Builder capability(String name, JsonObject value) {
      settings.capabilities = settings.capabilities.with(name, value);
      return this;
    }

    /** Gives {@code handler} the parameters of each notification of this method from a client. */
    public Builder onNotification(String method, Consumer<JsonObject> handler) {
      settings.notified.put(method, requireNonNull(handler));
      return this;
    }

    /** Makes the server a stand-in for another: {@code relay} answers in place of any handlers. */
    public Builder relay(Relay relay) {
      settings.relay = requireNonNull(relay);
      return this;
    }

    /**
     * Drops arguments that a method does not declare, for hosts that add their own. By default they
     * are an error, because a dropped {@code dryRun} does harm.
     */
    public Builder ignoreUnknownArguments() {
      settings.ignoreUnknownArguments = true;
      return this;
    }

    /** Speaks only these revisions; the default is all. */
    public Builder revisions(Revision first, Revision... others) {
      settings.revisions = EnumSet.of(first, others);
      return this;
    }

    /** Bounds incoming messages; the default is {@link Limits#DEFAULT}. */
    public Builder limits(Limits limits) {
      settings.limits = requireNonNull(limits);
      return this;
    }

    /** Sets how many requests may run at once before more are refused; the default is 10,000. */
    public Builder maxCallsInFlight(int calls) {
      settings.maxCallsInFlight = requirePositive("maxCallsInFlight", calls);
      return this;
    }

    /** Sets how many of those one authenticated caller may have; the default is 1,000. */
    public Builder maxCallsPerCaller(int calls) {
      settings.maxCallsPerCaller = requirePositive("maxCallsPerCaller", calls);
      return this;
    }

    /** Sets how many subscriptions may be open before more are refused; the default is 100,000. */
    public Builder maxSubscriptions(int subscriptions) {
      settings.maxSubscriptions = requirePositive("maxSubscriptions", subscriptions);
      return this;
    }

    /** Sets the entries on a page of a list. The default is 2,000, as some hosts read one page. */
    public Builder pageSize(int entries) {
      settings.pageSize = requirePositive("pageSize", entries);
      return this;
    }

    /** Sets how long running calls get to finish when serving ends; the default is 30 seconds. */
    public Builder shutdownGrace(Duration grace) {
      settings.shutdownGrace = Threads.requirePositive("shutdownGrace", grace);
      return this;
    }

    /**
     * Admits over HTTP only callers that this establishes, such as OAuth's {@code ResourceServer}.
     */
    public Builder authenticate(Authenticator authenticator) {
      settings.authenticator = requireNonNull(authenticator);
      return this;
    }

    /**
     * Sets where sessions and tasks are kept and changes announced; by default each server has its
     * own, in memory. With one that is shared, {@link #build} needs {@link #stateKeys}.
     */
    public Builder store(Store store) {
      this.store = requireNonNull(store);
      return this;
    }

    /** Sets how long a finished task's result can be fetched; the default is an hour. */
    public Builder taskRetention(Duration retention) {
      settings.taskRetention = Threads.requirePositive("taskRetention", retention);
      return this;
    }

    /** Sets how many tasks, running or retained, there may be; the default is 100,000. */
    public Builder maxTasks(int tasks) {
      settings.maxTasks = requirePositive("maxTasks", tasks);
      return this;
    }

    /** Lets stateless clients keep lists for this long. By default they ask each time. */
    public Builder listTtl(Duration ttl) {
      settings.listTtl = Threads.requirePositive("listTtl", ttl);
      return this;
    }

    /**
     * Runs every tool, prompt, resource and task on {@code executor}. A call or task that it
     * rejects fails with {@link RpcException#OVERLOADED}. Pings, lists and cancellations never wait
     * for it. By default quick calls run on the transport's thread, and others on a shared pool
     * with no bound.
     */
    public Builder executor(Executor executor) {
      settings.executor = requireNonNull(executor);
      return this;
    }

    /**
     * Sets the clock for tasks' times, and for the expiry of request state, of open streams'
     * tokens, and of sessions and tasks in the default store. The default is the system's.
     */
    public Builder clock(InstantSource clock) {
      settings.clock = requireNonNull(clock);
      return this;
    }

    /**
     * Checks every handler and returns the server.
     *
     * @throws DeclarationException naming each method that cannot be served, and the fix
     */
    public McpServer build() {
      Engine engine = new Engine(settings.copy());
      Declarations declarations = new Declarations(engine.settings);
      for (Object handler : handlers) {
        declarations.add(handler);
      }
      for (Entry entry : declarations.entries()) {
        engine.offerings.add(entry);
      }
      engine.start(store == null ? Store.inMemory(settings.clock) : store);
      return new McpServer(engine);
    }

    private static int requirePositive(String setting, int value) {
      if (value < 1) {
        throw new IllegalArgumentException(setting + " must be positive, but was " + value);
      }
      return value;
    }
  }
}
