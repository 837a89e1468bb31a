package dev.chela.mcp.server;

import dev.chela.mcp.protocol.JsonObject;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A handler with the settings that an annotation would give a method. */
record ConfiguredHandler(Handler body, List<String> scopes, boolean allowsPaths)
    implements Handler {
  @Override
  public @Nullable Object call(JsonObject arguments, RequestContext context) throws Exception {
    return body.call(arguments, context);
  }

  @Override
  public List<String> complete(
      String argument, String typed, JsonObject others, RequestContext context) throws Exception {
    return body.complete(argument, typed, others, context);
  }
}
