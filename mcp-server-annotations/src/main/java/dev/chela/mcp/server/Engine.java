package dev.chela.mcp.server;

import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.Revision;
import dev.chela.mcp.protocol.RpcException;
import dev.chela.mcp.protocol.internal.Topic;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/** What all of a server's connections share, and the choice of handler for a request. */
final class Engine {
  final Settings settings;
  final Changes changes;
  final Registry<ToolEntry> tools;
  final Negotiation negotiation;
  final AtomicInteger callsInFlight = new AtomicInteger();

  private final Route builtIn = new BuiltIn();

  Engine(Settings settings) {
    this.settings = settings;
    changes = new Changes(settings);
    tools = new Registry<>("tool", "tools", Topic.TOOLS, changes);
    negotiation = new Negotiation(this);
  }

  void addAll(List<Entry> entries) {
    for (Entry entry : entries) {
      tools.put((ToolEntry) entry);
    }
  }

  JsonObject capabilities() {
    return JsonObject.of("tools", JsonObject.of("listChanged", true));
  }

  /**
   * Finds the handler for a request, without running it.
   *
   * @throws RpcException if there is none
   */
  Route route(String method, JsonObject params, Revision revision) {
    if (method.equals("tools/call")) {
      return tools.require(Params.string(params, "name"));
    }
    boolean offered =
        switch (method) {
          case "tools/list" -> true;
          case "initialize", "ping" -> !revision.isStateless();
          case "server/discover", "subscriptions/listen" -> revision.isStateless();
          default -> false;
        };
    if (!offered) {
      throw RpcException.methodNotFound(method);
    }
    return builtIn;
  }

  /** The methods that the server answers itself. */
  private final class BuiltIn extends Route {
    @Override
    Object start(Call call) {
      return switch (call.method()) {
        case "initialize" -> negotiation.initializeResult(call.revision());
        case "server/discover" -> negotiation.discoverResult();
        case "tools/list" -> tools.page(call.params(), settings.pageSize);
        case "subscriptions/listen" -> changes.listen(call, capabilities());
        default -> JsonObject.EMPTY;
      };
    }
  }
}
