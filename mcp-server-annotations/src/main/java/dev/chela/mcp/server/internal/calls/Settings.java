package dev.chela.mcp.server.internal.calls;

import dev.chela.mcp.protocol.Authenticator;
import dev.chela.mcp.protocol.Caller;
import dev.chela.mcp.protocol.Definition;
import dev.chela.mcp.protocol.Implementation;
import dev.chela.mcp.protocol.Interceptor;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.Limits;
import dev.chela.mcp.protocol.Revision;
import dev.chela.mcp.protocol.Store;
import dev.chela.mcp.protocol.internal.threads.Threads;
import dev.chela.mcp.schema.JsonTypes;
import dev.chela.mcp.server.Relay;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What the builder has been told. Each server works from a copy of its own. */
public final class Settings implements Cloneable {
  public final String name;
  public JsonObject info;
  public @Nullable String instructions;
  public List<Interceptor> interceptors = new ArrayList<>();
  public Set<Revision> revisions = new LinkedHashSet<>(Arrays.asList(Revision.values()));
  public JsonTypes types = JsonTypes.standard();
  public boolean ignoreUnknownArguments;
  public Limits limits = Limits.DEFAULT;
  public int maxCallsInFlight = 10_000;
  public int maxCallsPerCaller = 1_000;
  public int maxSubscriptions = 100_000;
  public int pageSize = 2_000;
  public Duration answerTimeout = Duration.ofMinutes(10);
  public List<byte[]> stateKeys = List.of();

  public @Nullable Authenticator authenticator;
  public @Nullable Relay relay;
  public JsonObject capabilities = JsonObject.EMPTY;
  public Map<String, Consumer<JsonObject>> notified = new HashMap<>();
  public Duration taskRetention = Duration.ofHours(1);
  public int maxTasks = 100_000;
  public Duration listTtl = Duration.ZERO;
  public boolean offersResources;
  public boolean offersPrompts;
  public @Nullable BiPredicate<Caller, Definition> filter;
  public Executor executor = Threads.SHARED;
  public InstantSource clock = InstantSource.system();
  public Duration shutdownGrace = Duration.ofSeconds(30);

  @SuppressWarnings("NullAway.Init") // The server sets it as it starts.
  public Store store;

  public Settings(Implementation info) {
    this.info = info.json();
    name = info.name();
  }

  public Settings copy() {
    try {
      Settings copy = (Settings) clone();
      copy.interceptors = List.copyOf(interceptors);
      copy.notified = Map.copyOf(notified);
      return copy;
    } catch (CloneNotSupportedException e) {
      throw new AssertionError(e);
    }
  }

  /** Runs the rest of work that has begun, which must finish even if the executor is full. */
  public void continueWith(Runnable work) {
    try {
      executor.execute(work);
    } catch (RuntimeException rejected) {
      Threads.execute(work);
    }
  }
}
