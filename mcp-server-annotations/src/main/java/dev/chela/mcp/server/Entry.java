package dev.chela.mcp.server;

import static java.util.Objects.requireNonNull;

import dev.chela.mcp.protocol.Definition;
import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.PromptDefinition;
import dev.chela.mcp.protocol.ResourceDefinition;
import dev.chela.mcp.protocol.RpcException;
import dev.chela.mcp.protocol.ToolDefinition;
import dev.chela.mcp.schema.DeclarationException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Something that a server lists and runs. */
abstract class Entry extends Route {
  /** What requests call it: a name or a URI. */
  final String key;

  /** How the list shows it, in the newest revision. */
  final Definition definition;

  final Handler handler;
  final List<String> scopes;

  /** Its place in the list. Cursors name a place, so that paging survives changes. */
  long position;

  Entry(String key, Definition definition, Handler handler) {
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

  static Entry of(Definition definition, Handler handler, Settings settings) {
    if (definition instanceof ToolDefinition tool) {
      return new ToolEntry(tool, handler, null, settings);
    } else if (definition instanceof ResourceDefinition resource) {
      return new ResourceEntry(resource, handler, settings);
    }
    return new PromptEntry((PromptDefinition) definition, handler);
  }

  /** Returns how messages name it, such as {@code Tool "add"}. */
  abstract String label();

  /** Returns the arguments that a request gives the handler. */
  abstract JsonObject arguments(Call call);

  @Override
  final @Nullable Object start(Call call) throws Exception {
    return handler.call(arguments(call), call.context());
  }

  @Override
  JsonObject failure(Throwable failure, Call call) {
    if (failure instanceof ToolException) {
      throw RpcException.invalidParams(String.valueOf(failure.getMessage()));
    }
    throw Failures.toError(failure, label());
  }
}
