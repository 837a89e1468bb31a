package dev.chela.mcp.server;

import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.Revision;
import org.jspecify.annotations.Nullable;

/** The part of a tool that {@link TaskWork} holds. It makes results as the tool itself does. */
final class TaskBody extends Route {
  private final Route tool;
  private final TaskWork.Body body;

  TaskBody(Route tool, TaskWork.Body body) {
    this.tool = tool;
    this.body = body;
  }

  @Override
  @Nullable Object start(Call call) throws Exception {
    return body.run(call.context());
  }

  @Override
  JsonObject result(@Nullable Object value, Call call) {
    return tool.result(value, call);
  }

  @Override
  JsonObject failure(Throwable failure, Call call) {
    return tool.failure(failure, call);
  }

  @Override
  JsonObject adapt(JsonObject result, Revision revision) {
    return tool.adapt(result, revision);
  }
}
