package dev.chela.mcp.server;

import static java.util.Objects.requireNonNullElse;

import dev.chela.mcp.protocol.Caller;
import dev.chela.mcp.protocol.Cancellation;
import dev.chela.mcp.protocol.Implementation;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.LogLevel;
import dev.chela.mcp.protocol.internal.messages.Meta;
import java.util.Map;

/** What a handler can see and do of its {@link Call}. */
final class CallContext implements TaskContext, Progress {
  private final Call call;
  private double lastProgress = Double.NEGATIVE_INFINITY;

  CallContext(Call call) {
    this.call = call;
  }

  @Override
  public Caller caller() {
    return call.caller();
  }

  @Override
  public Map<String, String> headers() {
    return requireNonNullElse(call.exchange.headers(), Map.of());
  }

  @Override
  public void releaseConnection() {
    call.exchange.releaseConnection();
  }

  @Override
  public <T> Answer<T> ask(Question<T> question) {
    return call.rounds().askInline(question);
  }

  /** Refuses, before anything has run, a client that a tool of this kind could not serve. */
  void requireTaskSupport(TaskSupport support, boolean asks) {
    if (support == TaskSupport.REQUIRED || (asks && call.revision().isStateless())) {
      Tasks.requireDeclared(call);
    }
  }

  @Override
  public Progress progress() {
    return this;
  }

  @Override
  public Cancellation cancellation() {
    return call.cancellation();
  }

  @Override
  public JsonObject params() {
    return call.params();
  }

  @Override
  public Implementation clientInfo() {
    return new Implementation(call.declared(Meta.CLIENT_INFO, Negotiation.CLIENT_INFO));
  }

  @Override
  public JsonObject clientCapabilities() {
    return call.clientCapabilities();
  }

  @Override
  public JsonObject inputResponses() {
    return call.rounds().responses;
  }

  @Override
  public JsonObject requestState() {
    return call.rounds().state;
  }

  /** Returns whether the client has asked for log messages of this level. */
  boolean hears(LogLevel level) {
    LogLevel least =
        call.revision().isStateless()
            ? LogLevel.find(meta().get(Meta.LOG_LEVEL))
            : LogLevel.find(
                call.connection.session.state().string(Negotiation.LOG_LEVEL, LogLevel.INFO.id()));
    return least != null && level.compareTo(least) >= 0;
  }

  @Override
  public void log(LogLevel level, Object data) {
    if (hears(level)) {
      call.notify(
          "notifications/message",
          JsonObject.of("level", level.id())
              .withOptional("logger", params().string("name"))
              .with("data", call.connection.engine.settings.types.encode(data)));
    }
  }

  /** The protocol requires progress to grow with every notification. */
  @Override
  public synchronized void report(double done, double total, String message) {
    Object token = meta().get(Meta.PROGRESS_TOKEN);
    if ((token instanceof String || token instanceof Number)
        && Double.isFinite(done)
        && done > lastProgress) {
      lastProgress = done;
      call.notify(
          "notifications/progress",
          JsonObject.builder()
              .put(Meta.PROGRESS_TOKEN, token)
              .put("progress", number(done))
              .putOptional("total", total > 0 && Double.isFinite(total) ? number(total) : null)
              .putOptional("message", message.isEmpty() ? null : message)
              .build());
    }
  }

  /** Counts go out as "3", not "3.0". */
  private static Number number(double value) {
    return value == (long) value ? (Number) (long) value : (Number) value;
  }
}
