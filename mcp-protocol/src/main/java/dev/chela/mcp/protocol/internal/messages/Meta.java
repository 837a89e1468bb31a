package dev.chela.mcp.protocol.internal.messages;

import dev.chela.mcp.protocol.JsonObject;

/** The keys of {@code _meta} that the protocol reserves. */
public final class Meta {
  public static final String REVISION = "io.modelcontextprotocol/protocolVersion";
  public static final String CLIENT_CAPABILITIES = "io.modelcontextprotocol/clientCapabilities";
  public static final String CLIENT_INFO = "io.modelcontextprotocol/clientInfo";
  public static final String SERVER_INFO = "io.modelcontextprotocol/serverInfo";
  public static final String SUBSCRIPTION_ID = "io.modelcontextprotocol/subscriptionId";
  public static final String LOG_LEVEL = "io.modelcontextprotocol/logLevel";
  public static final String PROGRESS_TOKEN = "progressToken";

  /** The name of the tasks extension, among capabilities. */
  public static final String TASKS = "io.modelcontextprotocol/tasks";

  /** Our own key, for a task's latest progress. */
  public static final String TASK_PROGRESS = "dev.chela/progress";

  private Meta() {}

  /** Returns params or a result with {@code entries} added to its {@code _meta}. */
  public static JsonObject add(JsonObject holder, JsonObject entries) {
    return holder.with("_meta", holder.object("_meta").withAll(entries));
  }
}
