package dev.chela.mcp.server.internal.serving;

import static java.util.Objects.requireNonNullElse;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.chela.mcp.protocol.AccessException;
import dev.chela.mcp.protocol.Caller;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.Message;
import dev.chela.mcp.protocol.Revision;
import dev.chela.mcp.protocol.RpcException;
import dev.chela.mcp.protocol.Store;
import dev.chela.mcp.protocol.internal.threads.Threads;
import dev.chela.mcp.protocol.transport.Exchange;
import dev.chela.mcp.protocol.transport.Session;
import dev.chela.mcp.server.TaskWork;
import dev.chela.mcp.server.internal.calls.Call;
import dev.chela.mcp.server.internal.calls.Failures;
import dev.chela.mcp.server.internal.calls.Params;
import dev.chela.mcp.server.internal.calls.Route;
import dev.chela.mcp.server.internal.calls.Settings;
import dev.chela.mcp.server.internal.changes.Changes;
import dev.chela.mcp.server.internal.offerings.Entry;
import dev.chela.mcp.server.internal.offerings.Offerings;
import dev.chela.mcp.server.internal.offerings.ToolEntry;
import dev.chela.mcp.server.internal.questions.StateCipher;
import dev.chela.mcp.server.internal.tasks.TaskCall;
import dev.chela.mcp.server.internal.tasks.Tasks;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** What all of a server's connections share, and the choice of handler for a request. */
public final class Engine implements Changes.Server {
  public final Settings settings;
  public final Changes changes;
  public final Offerings offerings;
  final Negotiation negotiation;
  final Admission admission;

  private final Route builtIn = new BuiltIn();
  private final @Nullable Route relayed;
  private volatile boolean closed;

  /** What ends each reply that is held open. */
  private final Set<Runnable> streams = ConcurrentHashMap.newKeySet();

  @GuardedBy("this")
  private @Nullable StateCipher cipher;

  @GuardedBy("this")
  private @Nullable Tasks tasks;

  public Engine(Settings settings) {
    this.settings = settings;
    admission = new Admission(settings);
    offerings = new Offerings(settings);
    changes = new Changes(settings, offerings, this);
    negotiation = new Negotiation(settings, offerings);
    relayed = settings.relay == null ? null : new RelayRoute(settings.relay, negotiation);
  }

  /**
   * Starts using a store, before any request.
   *
   * @throws IllegalStateException if it is shared, and there is no key to share with it
   */
  public void start(Store store) {
    String variable = settings.stateKeys.isEmpty() ? System.getenv(StateCipher.KEY_VARIABLE) : null;
    if (variable != null && !variable.isBlank()) {
      settings.stateKeys = StateCipher.parseKeys(variable);
    } else if (store.isShared() && settings.stateKeys.isEmpty()) {
      throw new IllegalStateException(
          "Nodes that share a store must share the key that seals request state. Set "
              + StateCipher.KEY_VARIABLE
              + " on each to the output of: openssl rand -base64 32");
    }
    changes.stop();
    settings.store = store;
    changes.start();
  }

  public void close() {
    Tasks started;
    synchronized (this) {
      closed = true;
      started = tasks;
    }
    if (started != null) {
      started.close();
    }
    changes.stop();
    streams.forEach(Runnable::run);
  }

  void requireOpen() {
    if (closed) {
      throw new RpcException(RpcException.INTERNAL_ERROR, "The server has been closed");
    }
  }

  /** Runs {@code end} when the call's connection or the server ends, unless the call ends first. */
  void holdOpen(RunningCall call, Runnable end) {
    streams.add(end);
    call.cancellation().onCancel(() -> streams.remove(end));
    call.cancellation().onCancel(call.connection.inputEnded.onCancel(end)::close);
    if (closed) {
      end.run();
    }
  }

  /** Made on first use, since loading the cryptography takes time. */
  synchronized StateCipher cipher() {
    if (cipher == null) {
      cipher = new StateCipher(settings);
    }
    return cipher;
  }

  @Override
  public synchronized Tasks tasks() {
    if (tasks == null) {
      requireOpen();
      tasks = new Tasks(settings, changes::taskChanged);
    }
    return tasks;
  }

  JsonObject startTask(Call origin, ToolEntry tool, TaskWork.Body body) {
    ServerConnection own = new ServerConnection(this, Session.none());
    BiFunction<Exchange, Message.Request, TaskCall> admit =
        (task, request) ->
            own.register(new RunningCall(own, task, request, origin.revision(), tool, body));
    return tasks().start(origin, tool.scopes, admit);
  }

  @Override
  public Message callOnce(Exchange exchange, Message.Request request) {
    ServerConnection own = new ServerConnection(this, Session.none());
    Route route = admit(request, Revision.V2026_07_28, exchange.caller());
    RunningCall call = new RunningCall(own, exchange, request, Revision.V2026_07_28, route, null);
    try {
      return new Message.Result(
          call.id(), new Handling(call, this, null).attempt(null).toFuture().get());
    } catch (ExecutionException e) {
      return new Message.Failure(call.id(), Failures.toError(Failures.unwrap(e), request.method()));
    } catch (InterruptedException e) {
      call.cancellation().cancel();
      throw Threads.interrupted(request.method());
    }
  }

  /**
   * Finds the handler for a new request, without running any of the user's code.
   *
   * @throws RpcException if it is refused
   */
  Route admit(Message.Request request, Revision revision, Caller caller) {
    Route route;
    try {
      route = route(request.method(), request.params(), revision);
    } catch (RpcException refusal) {
      if (settings.interceptors.isEmpty()) {
        throw refusal;
      }
      // An interceptor may want to log the refusal, or to answer the request itself.
      return new Route() {
        @Override
        public Object start(Call call) {
          throw refusal;
        }
      };
    }
    // The older SSE transport can give a 403 only now. With a filter it has to wait, because the
    // filter may hide the entry, and a 403 would show that it exists.
    if (route instanceof Entry entry
        && settings.filter == null
        && !caller.hasScopes(entry.scopes)) {
      throw AccessException.insufficientScope(entry.scopes);
    }
    return route;
  }

  /** Returns what answers a method, or throws an {@link RpcException} if it is not offered. */
  Route route(String method, JsonObject params, Revision revision) {
    boolean offered =
        switch (method) {
          case "tools/call", "tools/list", "initialize", "server/discover", "ping" -> true;
          case "logging/setLevel", "subscriptions/listen" -> true;
          case "tasks/get", "tasks/update", "tasks/cancel" -> true;
          case "prompts/get", "prompts/list" -> offerings.offersPrompts();
          case "resources/read", "resources/list", "resources/templates/list" ->
              offerings.offersResources();
          case "resources/subscribe", "resources/unsubscribe" -> offerings.offersResources();
          case "completion/complete" -> offerings.offersPrompts() || offerings.offersResources();
          default -> false;
        };
    if ((!offered && relayed == null) || Negotiation.lacks(revision, method)) {
      throw RpcException.methodNotFound(method);
    } else if (relayed != null && !method.equals("ping") && !method.equals("logging/setLevel")) {
      return relayed;
    }
    return switch (method) {
      case "tools/call", "prompts/get", "resources/read" ->
          requireNonNullElse(offerings.target(method, params), builtIn);
      default -> builtIn;
    };
  }

  /** The methods that the server answers itself. */
  private final class BuiltIn extends Route {
    @Override
    public Object start(Call call) throws Exception {
      return switch (call.method()) {
        case "initialize", "server/discover" -> negotiation.introduce(call);
        case "ping" -> JsonObject.EMPTY;
        case "tools/list" -> offerings.tools.page(call);
        case "prompts/list" -> offerings.prompts.page(call);
        case "resources/list" -> offerings.resources.page(call);
        case "resources/templates/list" -> offerings.templates.page(call);
        case "completion/complete" -> offerings.complete(call);
        case "subscriptions/listen" -> changes.listen(call);
        case "tasks/get", "tasks/update", "tasks/cancel" -> tasks().answer(call);
        case "resources/subscribe" -> changes.subscribe(call, true);
        case "resources/unsubscribe" -> changes.subscribe(call, false);
        case "logging/setLevel" -> {
          call.session().store(Negotiation.LOG_LEVEL, Params.logLevel(call.params(), "level").id());
          yield JsonObject.EMPTY;
        }
        default -> throw offerings.unknownTarget(call.method(), call.params(), call.caller());
      };
    }
  }
}
