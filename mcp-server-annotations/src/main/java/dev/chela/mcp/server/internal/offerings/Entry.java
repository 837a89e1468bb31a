package dev.chela.mcp.server.internal.offerings;

import static java.util.Objects.requireNonNull;

import dev.chela.mcp.protocol.Caller;
import dev.chela.mcp.protocol.Definition;
import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.PromptDefinition;
import dev.chela.mcp.protocol.ResourceDefinition;
import dev.chela.mcp.protocol.RpcException;
import dev.chela.mcp.protocol.ToolDefinition;
import dev.chela.mcp.schema.DeclarationException;
import dev.chela.mcp.server.Handler;
import dev.chela.mcp.server.ToolException;
import dev.chela.mcp.server.internal.calls.Call;
import dev.chela.mcp.server.internal.calls.Failures;
import dev.chela.mcp.server.internal.calls.Route;
import dev.chela.mcp.server.internal.calls.Settings;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Something that a server lists and runs. */
public abstract class Entry extends Route {
  /** What requests call it: a name or a URI. */
  final String key;

  /** How the list shows it, in the newest revision. */
  final Definition definition;

  final Handler handler;
  public final List<String> scopes;
  final Settings settings;

  /** Its place in the list. Cursors name a place, so that paging survives changes. */
  long position;

  Entry(String key, Definition definition, Handler handler, Settings settings) {
    this.settings = settings;
    this.key = key;
    this.definition = definition;
    this.handler = requireNonNull(handler);
    scopes = List.copyOf(handler.scopes());
    for (String scope : scopes) {
      if (!scope.matches("[!#-\\[\\]-~]+")) {
        throw new DeclarationException(
            Json.describe(scope)
                + " is not a scope. Give each one by itself, as in {\"read\", \"write\"}.");
      }
    }
  }

  public static Entry of(Definition definition, Handler handler, Settings settings) {
    if (definition instanceof ToolDefinition tool) {
      return new ToolEntry(tool, handler, settings);
    } else if (definition instanceof ResourceDefinition resource) {
      return new ResourceEntry(resource, handler, settings);
    }
    return new PromptEntry((PromptDefinition) definition, handler, settings);
  }

  boolean isVisibleTo(Caller caller) {
    return caller.hasScopes(scopes) && passesFilter(caller);
  }

  boolean passesFilter(Caller caller) {
    return settings.filter == null || settings.filter.test(caller, definition);
  }

  /** Returns how messages name it, such as {@code Tool "add"}. */
  public abstract String label();

  /** Returns the arguments that a request gives the handler. */
  abstract JsonObject arguments(Call call);

  @Override
  public final @Nullable Object start(Call call) throws Exception {
    return handler.call(arguments(call), call);
  }

  @Override
  public JsonObject failure(Throwable failure, Call call) {
    if (failure instanceof ToolException) {
      throw RpcException.invalidParams(String.valueOf(failure.getMessage()));
    }
    throw Failures.toError(failure, label());
  }
}
