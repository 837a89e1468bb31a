package dev.chela.mcp.client;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CheckReturnValue;
import dev.chela.mcp.protocol.Completion;
import dev.chela.mcp.protocol.Elicitation;
import dev.chela.mcp.protocol.ElicitationResult;
import dev.chela.mcp.protocol.Implementation;
import dev.chela.mcp.protocol.Interceptor;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.Limits;
import dev.chela.mcp.protocol.LogLevel;
import dev.chela.mcp.protocol.LogMessage;
import dev.chela.mcp.protocol.McpException;
import dev.chela.mcp.protocol.McpTimeoutException;
import dev.chela.mcp.protocol.Message;
import dev.chela.mcp.protocol.PromptDefinition;
import dev.chela.mcp.protocol.PromptResult;
import dev.chela.mcp.protocol.Registration;
import dev.chela.mcp.protocol.ResourceContents;
import dev.chela.mcp.protocol.ResourceDefinition;
import dev.chela.mcp.protocol.Revision;
import dev.chela.mcp.protocol.Root;
import dev.chela.mcp.protocol.RpcException;
import dev.chela.mcp.protocol.SamplingRequest;
import dev.chela.mcp.protocol.SamplingResult;
import dev.chela.mcp.protocol.ToolDefinition;
import dev.chela.mcp.protocol.ToolResult;
import dev.chela.mcp.protocol.TransportException;
import dev.chela.mcp.protocol.internal.messages.Topic;
import dev.chela.mcp.protocol.internal.requests.PeerError;
import dev.chela.mcp.protocol.internal.threads.Threads;
import dev.chela.mcp.protocol.internal.web.HttpSupport;
import dev.chela.mcp.protocol.transport.ClientTransport;
import dev.chela.mcp.schema.DeclarationException;
import dev.chela.mcp.schema.JsonTypes;
import java.net.URI;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * A client of one MCP server, in whichever revision the server speaks.
 *
 * <p>Calls block, and any number of threads may make them at once. If the connection ends, the
 * calls in flight fail and are never repeated; the next call connects again. A call throws:
 *
 * <ul>
 *   <li>{@link RpcException} if the server answers with an error
 *   <li>{@link McpTimeoutException} if it does not answer in time
 *   <li>{@link TransportException} if it cannot be reached
 *   <li>{@link CancellationException} if the call is cancelled or its thread is interrupted
 * </ul>
 */
public final class McpClient implements AutoCloseable {
  private final Connector connector;
  private final CallOptions options;

  private McpClient(Connector connector, CallOptions options) {
    this.connector = connector;
    this.options = options;
  }

  /** Connects with the default settings. */
  public static McpClient connect(ClientTransport transport) {
    return builder(transport).connect();
  }

  /**
   * Connects to a URL with the default settings, by whichever HTTP transport the server has.
   *
   * @throws IllegalStateException if {@code dev.chela:mcp-transport-http} is not on the class path
   */
  public static McpClient connect(URI url) {
    return builder(url).connect();
  }

  /**
   * Starts describing a client of a URL. For headers, proxies or TLS, pass an {@code
   * HttpTransport}.
   */
  public static Builder builder(URI url) {
    return builder(HttpSupport.load().transport(url));
  }

  /** Starts describing a client. */
  public static Builder builder(ClientTransport transport) {
    return new Builder(transport);
  }

  /**
   * Returns this client with other options for its requests. The two share the connection, so
   * closing either closes both.
   */
  @CheckReturnValue
  public McpClient with(CallOptions options) {
    return new McpClient(connector, options.over(this.options));
  }

  /** Returns what the server says of itself, and the revision in use. */
  public ServerDescription server() {
    return connector.connection(options.withoutTimeouts()).server();
  }

  /** Returns the tools on every page. One that is malformed is left out, with a warning. */
  public List<ToolDefinition> listTools() {
    return list(Listing.TOOLS, ToolDefinition::new);
  }

  /**
   * Calls a tool. A tool that fails gives a result with {@link ToolResult#isError} set. If the
   * server makes the call a task, this waits for it: with no limit, unless a timeout has been set.
   *
   * @param arguments JSON values, or anything else that a tool method can take, such as records
   * @throws ToolOutputException if {@link #listTools} has shown an output schema for the tool, and
   *     the result breaks it
   */
  public ToolResult callTool(String name, Map<String, ?> arguments) {
    JsonObject result = sendCall(name, arguments);
    return ToolTask.isTask(result)
        ? new ToolTask(connector, options, name, result).awaitOrCancel()
        : OutputSchemas.check(connector, name, new ToolResult(result), options);
  }

  /**
   * Calls a tool, and returns as soon as the server has made the call a task. If the server runs it
   * as an ordinary call, this waits for that.
   */
  public ToolTask startTool(String name, Map<String, ?> arguments) {
    return new ToolTask(connector, options, name, sendCall(name, arguments));
  }

  /** Returns a task that the same caller started earlier, perhaps in another process. */
  public ToolTask task(String id) {
    requireNonNull(id, "The id is null; a call that was answered at once has none");
    return new ToolTask(
        connector, options, null, JsonObject.of("resultType", "task", "taskId", id));
  }

  /** Calls a tool with options for this call alone. */
  public ToolResult callTool(String name, Map<String, ?> arguments, CallOptions options) {
    return with(options).callTool(name, arguments);
  }

  /**
   * Returns an implementation of an interface whose abstract methods call the server's tools. A
   * method calls the tool of its name, also in snake or kebab case, or the one in its {@link
   * ToolName}. It passes on a {@link CallOptions} parameter, and throws {@link ToolCallException}
   * if the tool fails.
   *
   * @throws DeclarationException with every way in which the interface does not fit the tools
   */
  public <T> T proxy(Class<T> type) {
    return TypedClient.create(this, type, connector.settings.types);
  }

  /** Returns the resources on every page; none if the server does not offer resources. */
  public List<ResourceDefinition> listResources() {
    return list(Listing.RESOURCES, ResourceDefinition::new);
  }

  /** Returns the resource templates on every page; none if the server does not offer resources. */
  public List<ResourceDefinition> listResourceTemplates() {
    return list(Listing.TEMPLATES, ResourceDefinition::new);
  }

  /** Returns the prompts on every page; none if the server does not offer prompts. */
  public List<PromptDefinition> listPrompts() {
    return list(Listing.PROMPTS, PromptDefinition::new);
  }

  /**
   * Reads a resource.
   *
   * @throws RpcException with code {@link RpcException#INVALID_PARAMS}, in every revision, if there
   *     is none
   */
  public List<ResourceContents> readResource(String uri) {
    try {
      return request("resources/read", JsonObject.of("uri", requireNonNull(uri)))
          .objects("contents", ResourceContents::new);
    } catch (RpcException e) {
      throw e.code() == -32002
          ? new PeerError(e.json().with("code", RpcException.INVALID_PARAMS))
          : e;
    }
  }

  /** Returns a prompt with its arguments filled in. */
  public PromptResult getPrompt(String name, Map<String, String> arguments) {
    return new PromptResult(
        request(
            "prompts/get", JsonObject.of("name", requireNonNull(name), "arguments", arguments)));
  }

  /**
   * Asks for values of a prompt's argument.
   *
   * @param typed what the user has typed so far
   * @param others the arguments that the user has already chosen
   */
  public Completion completePrompt(
      String prompt, String argument, String typed, Map<String, String> others) {
    return complete(JsonObject.of("type", "ref/prompt", "name", prompt), argument, typed, others);
  }

  /** Asks for values of a resource template's variable, as {@link #completePrompt} does. */
  public Completion completeResource(
      String uriTemplate, String variable, String typed, Map<String, String> others) {
    return complete(
        JsonObject.of("type", "ref/resource", "uri", uriTemplate), variable, typed, others);
  }

  /**
   * Runs {@code listener} when the server's tools change, and after a reconnection, when they may
   * have. Listeners run one at a time on the client's executor, and may call the client.
   */
  public Registration onToolsChanged(Runnable listener) {
    return connector.subscriptions.add(Topic.TOOLS, listener, connector.connection(options));
  }

  /** Like {@link #onToolsChanged}, for the lists of resources and templates. */
  public Registration onResourcesChanged(Runnable listener) {
    return connector.subscriptions.add(Topic.RESOURCES, listener, connector.connection(options));
  }

  /** Like {@link #onToolsChanged}, for the list of prompts. */
  public Registration onPromptsChanged(Runnable listener) {
    return connector.subscriptions.add(Topic.PROMPTS, listener, connector.connection(options));
  }

  /**
   * Like {@link #onToolsChanged}, for the contents of one resource.
   *
   * @throws McpException if the server does not grant the subscription
   */
  public Registration subscribe(String uri, Runnable listener) {
    return connector.subscriptions.add(uri, listener, connector.connection(options));
  }

  /**
   * Like {@link #subscribe}, for a listener that takes the URI of what has changed. That may be a
   * part of the resource, such as a file in a folder. After a reconnection it is the whole.
   */
  public Registration subscribeToParts(String uri, Consumer<String> listener) {
    return connector.subscriptions.addForParts(uri, listener, connector.connection(options));
  }

  /** Tells a server that keeps a session that the {@linkplain Builder#roots roots} have changed. */
  public void rootsChanged() {
    ServerConnection connection = connector.live();
    if (connection != null
        && connection.rules.hasSession()
        && (connector.settings.roots != null || connector.settings.forwarder != null)) {
      connection.send(
          new Message.Notification("notifications/roots/list_changed", JsonObject.EMPTY));
    }
  }

  /** Sends any request, such as one that an extension defines, and returns its result. */
  public JsonObject request(String method, JsonObject params) {
    if (method.equals("tools/call") && OlderTasks.areNeeded(connector, params, options)) {
      return OlderTasks.call(connector, params, options);
    }
    JsonObject result = connector.request(method, params, options);
    return connector.settings.forwarder != null && ToolTask.isTask(result)
        ? new ToolTask(connector, options, null, result).awaitOrCancel().json()
        : result;
  }

  /** Fails the calls in flight and ends the connection. A child process has gone on return. */
  @Override
  public void close() {
    connector.close();
  }

  private JsonObject sendCall(String name, Map<String, ?> arguments) {
    Object json =
        arguments instanceof JsonObject ? arguments : connector.settings.types.encode(arguments);
    return request("tools/call", JsonObject.of("name", requireNonNull(name), "arguments", json));
  }

  private Completion complete(
      JsonObject ref, String argument, String typed, Map<String, String> others) {
    JsonObject params =
        JsonObject.of("ref", ref, "argument", JsonObject.of("name", argument, "value", typed))
            .withOptional("context", others.isEmpty() ? null : JsonObject.of("arguments", others));
    return new Completion(request("completion/complete", params).object("completion"));
  }

  private <T> List<T> list(Listing listing, Function<JsonObject, T> view) {
    return listing.fetch(connector, options).stream().map(view).toList();
  }

  /** Describes a client. Each setter checks its value at once. */
  public static final class Builder {
    private final Settings settings;
    private CallOptions options = new CallOptions();

    private Builder(ClientTransport transport) {
      settings = new Settings(requireNonNull(transport));
    }

    /** Sets the name and version that the server is told. */
    public Builder clientInfo(String name, String version) {
      settings.info = Implementation.of(name, version);
      return this;
    }

    /** Speaks this revision or fails. By default the client finds the newest that both speak. */
    public Builder revision(Revision revision) {
      settings.pinned = requireNonNull(revision);
      return this;
    }

    /** Sets how long the server may take to start and say what it is; the default is 30 seconds. */
    public Builder connectTimeout(Duration timeout) {
      settings.connectTimeout = Threads.requirePositive("connectTimeout", timeout);
      return this;
    }

    /** Sets the default for {@link CallOptions#timeout}, which is otherwise 60 seconds. */
    public Builder requestTimeout(Duration timeout) {
      options = options.timeout(Threads.requirePositive("requestTimeout", timeout));
      return this;
    }

    /** Bounds incoming messages; the default is {@link Limits#DEFAULT}. */
    public Builder limits(Limits limits) {
      settings.limits = requireNonNull(limits);
      return this;
    }

    /** Sets how many pages a list may have before it is taken as endless; the default is 10,000. */
    public Builder maxPages(int pages) {
      if (pages < 1) {
        throw new IllegalArgumentException("maxPages must be positive, but was " + pages);
      }
      settings.maxPages = pages;
      return this;
    }

    /**
     * Adds an interceptor around every request but those that set up the connection and its
     * subscriptions. The first one added is the outermost.
     */
    public Builder intercept(Interceptor interceptor) {
      settings.interceptors.add(requireNonNull(interceptor));
      return this;
    }

    /**
     * Sets how Java types map to JSON, as with your own mapper; the default is the standard way.
     */
    public Builder types(JsonTypes types) {
      settings.types = requireNonNull(types);
      return this;
    }

    /**
     * Sets what runs listeners, and the handlers of requests that the server sends; the default is
     * a shared pool of daemon threads. It must run them on another thread, and have one for each
     * that may block at the same time. A request that it rejects gets an error. The client does not
     * shut it down.
     */
    public Builder executor(Executor executor) {
      settings.executor = requireNonNull(executor);
      return this;
    }

    /**
     * Sets the clock by which kept lists expire and a wait for a task runs out, as for tests. The
     * timeout of a single request always runs in real time.
     */
    public Builder clock(InstantSource clock) {
      settings.clock = requireNonNull(clock);
      return this;
    }

    /**
     * Lets the server ask the user to fill in forms. Like the other handlers of questions, this one
     * may block, does not count against timeouts, and is interrupted if the question is withdrawn.
     */
    public Builder onElicitation(Function<Elicitation, ElicitationResult> handler) {
      settings.forms = requireNonNull(handler);
      return this;
    }

    /**
     * Lets the server ask the user to visit a page. Show the whole address, open it only if the
     * user agrees, and return once the user is done, since the request may then be sent again.
     */
    public Builder onUrlElicitation(Function<Elicitation, ElicitationResult> handler) {
      settings.urls = requireNonNull(handler);
      return this;
    }

    /** Lets the server ask the host's model. To refuse, throw an {@link RpcException}. */
    public Builder onSampling(Function<SamplingRequest, SamplingResult> handler) {
      settings.sampling = requireNonNull(handler);
      return this;
    }

    /** Lets the server ask which folders it should work in. */
    public Builder roots(Supplier<List<Root>> roots) {
      settings.roots = requireNonNull(roots);
      return this;
    }

    /** Asks for the server's log messages from a level up. They come in order, like changes. */
    public Builder onLog(LogLevel least, Consumer<LogMessage> listener) {
      settings.logLevel = requireNonNull(least);
      settings.log = requireNonNull(listener);
      return this;
    }

    /**
     * Declares a capability beyond those that the handlers imply, or in place of one of them, as in
     * {@code capability("sampling", JsonObject.of("tools", JsonObject.EMPTY))}.
     */
    public Builder capability(String name, JsonObject value) {
      settings.declared = settings.declared.with(name, value);
      return this;
    }

    /**
     * Makes the client act for another, whose capabilities you {@linkplain #capability declare}.
     * {@link McpClient#request} then returns an {@code input_required} result as it is, waits for a
     * task, and has no timeout unless one is set.
     */
    public Builder forwardTo(Forwarder forwarder) {
      settings.forwarder = requireNonNull(forwarder);
      options = options.over(new CallOptions().timeout(Duration.ofDays(365)));
      return this;
    }

    /** Returns a client that connects when it is first used. */
    public McpClient build() {
      return new McpClient(new Connector(settings.copy()), options);
    }

    /**
     * Returns a connected client.
     *
     * @throws McpException if the server cannot be started, reached or understood
     */
    public McpClient connect() {
      McpClient client = build();
      try {
        client.connector.connection(new CallOptions());
        return client;
      } catch (Throwable e) {
        client.close();
        throw e;
      }
    }
  }
}
