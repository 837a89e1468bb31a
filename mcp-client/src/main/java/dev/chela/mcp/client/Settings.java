package dev.chela.mcp.client;

import static java.util.Objects.requireNonNullElse;

import dev.chela.mcp.protocol.Elicitation;
import dev.chela.mcp.protocol.ElicitationResult;
import dev.chela.mcp.protocol.Implementation;
import dev.chela.mcp.protocol.Interceptor;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.Limits;
import dev.chela.mcp.protocol.LogLevel;
import dev.chela.mcp.protocol.LogMessage;
import dev.chela.mcp.protocol.Revision;
import dev.chela.mcp.protocol.Root;
import dev.chela.mcp.protocol.SamplingRequest;
import dev.chela.mcp.protocol.SamplingResult;
import dev.chela.mcp.protocol.internal.messages.Meta;
import dev.chela.mcp.protocol.internal.requests.Pages;
import dev.chela.mcp.protocol.internal.revisions.Dialect;
import dev.chela.mcp.protocol.internal.threads.Threads;
import dev.chela.mcp.protocol.transport.ClientTransport;
import dev.chela.mcp.schema.JsonTypes;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What the builder has been told. A client works from a copy, which nothing changes. */
final class Settings implements Cloneable {
  final ClientTransport transport;
  Implementation info =
      Implementation.of(
          "chela", requireNonNullElse(Settings.class.getPackage().getImplementationVersion(), "0"));
  @Nullable Revision pinned;
  Duration connectTimeout = Duration.ofSeconds(30);
  Limits limits = Limits.DEFAULT;
  int maxPages = Pages.DEFAULT_MAX;
  List<Interceptor> interceptors = new ArrayList<>();
  JsonTypes types = JsonTypes.standard();
  Executor executor = Threads.SHARED;
  @Nullable InstantSource clock;
  JsonObject declared = JsonObject.EMPTY;
  @Nullable Function<Elicitation, ElicitationResult> forms;
  @Nullable Function<Elicitation, ElicitationResult> urls;
  @Nullable Function<SamplingRequest, SamplingResult> sampling;
  @Nullable Supplier<List<Root>> roots;
  @Nullable Forwarder forwarder;
  @Nullable LogLevel logLevel;
  @Nullable Consumer<LogMessage> log;

  Settings(ClientTransport transport) {
    this.transport = transport;
  }

  /** Reads the clock. The default is monotonic, unlike {@link InstantSource#system}. */
  long nanos() {
    return clock == null ? System.nanoTime() : clock.millis() * 1_000_000;
  }

  JsonObject capabilities(Revision revision) {
    JsonObject modes =
        JsonObject.builder()
            .putOptional("form", forms == null ? null : JsonObject.EMPTY)
            .putOptional("url", urls == null ? null : JsonObject.EMPTY)
            .build();
    JsonObject implied =
        JsonObject.builder()
            .putOptional("elicitation", modes.isEmpty() ? null : modes)
            .putOptional("sampling", sampling == null ? null : JsonObject.EMPTY)
            .putOptional("roots", roots == null ? null : JsonObject.of("listChanged", true))
            .build();
    JsonObject extensions =
        JsonObject.of(Meta.TASKS, JsonObject.EMPTY).withAll(declared.object("extensions"));
    return Dialect.clientCapabilities(
        implied.withAll(declared).with("extensions", extensions), revision);
  }

  Settings copy() {
    try {
      Settings copy = (Settings) clone();
      copy.interceptors = List.copyOf(interceptors);
      return copy;
    } catch (CloneNotSupportedException e) {
      throw new AssertionError(e);
    }
  }
}
