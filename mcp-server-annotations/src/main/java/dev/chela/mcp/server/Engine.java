package dev.chela.mcp.server;

import static java.util.Objects.requireNonNullElse;

import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.Revision;
import dev.chela.mcp.protocol.RpcException;
import dev.chela.mcp.protocol.Store;
import org.jspecify.annotations.Nullable;

/** What all of a server's connections share, and the choice of handler for a request. */
final class Engine {
  final Settings settings;
  final Changes changes;
  final Offerings offerings;
  final Negotiation negotiation;
  final Admission admission;

  private final Route builtIn = new BuiltIn();
  private final @Nullable Route relayed;
  private @Nullable Seal seal;
  private @Nullable Tasks tasks;

  Engine(Settings settings) {
    this.settings = settings;
    admission = new Admission(settings);
    changes = new Changes(this);
    offerings = new Offerings(settings, changes);
    negotiation = new Negotiation(this);
    relayed = settings.relay == null ? null : new RelayRoute(settings.relay);
  }

  /**
   * Starts using a store, before any request.
   *
   * @throws IllegalStateException if it is shared, and there is no key to share with it
   */
  void start(Store store) {
    String variable = settings.stateKeys.isEmpty() ? System.getenv(Seal.KEY_VARIABLE) : null;
    if (variable != null && !variable.isBlank()) {
      settings.stateKeys = Seal.parseKeys(variable);
    } else if (store.isShared() && settings.stateKeys.isEmpty()) {
      throw new IllegalStateException(
          "Nodes that share a store must share the key that seals request state. Set "
              + Seal.KEY_VARIABLE
              + " on each to the output of: openssl rand -base64 32");
    }
    settings.store = store;
    changes.start();
  }

  /** Made on first use, since loading the cryptography takes time. */
  synchronized Seal seal() {
    if (seal == null) {
      seal = new Seal(settings.stateKeys, settings.answerTimeout);
    }
    return seal;
  }

  synchronized Tasks tasks() {
    if (tasks == null) {
      tasks = new Tasks(this);
    }
    return tasks;
  }

  /**
   * Finds the handler for a request, without running any of the user's code.
   *
   * @throws RpcException if the method is not offered
   */
  Route route(String method, JsonObject params, Revision revision) {
    boolean stateless = revision.isStateless();
    boolean offered =
        switch (method) {
          case "tools/call", "tools/list" -> true;
          case "initialize", "ping", "logging/setLevel" -> !stateless;
          case "server/discover",
              "subscriptions/listen",
              "tasks/get",
              "tasks/update",
              "tasks/cancel" ->
              stateless;
          case "prompts/get", "prompts/list" -> relayed != null || offerings.offersPrompts();
          case "resources/read", "resources/list", "resources/templates/list" ->
              relayed != null || offerings.offersResources();
          case "resources/subscribe", "resources/unsubscribe" ->
              !stateless && (relayed != null || offerings.offersResources());
          case "completion/complete" ->
              relayed != null || offerings.offersPrompts() || offerings.offersResources();
          default -> relayed != null;
        };
    if (!offered) {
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
    Object start(Call call) throws Exception {
      return switch (call.method()) {
        case "initialize" -> negotiation.initializeResult(call.revision());
        case "server/discover" -> negotiation.discoverResult();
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
          call.connection.session.store(
              Negotiation.LOG_LEVEL, Params.logLevel(call.params(), "level").id());
          yield JsonObject.EMPTY;
        }
        default -> throw offerings.unknownTarget(call.method(), call.params(), call.caller());
      };
    }
  }
}
