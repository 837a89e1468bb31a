package dev.chela.mcp.server;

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

/** What the builder has been told. A server works from a copy, which nothing changes. */
final class Settings implements Cloneable {
  final String name;
  JsonObject info;
  @Nullable String instructions;
  List<Interceptor> interceptors = new ArrayList<>();
  Set<Revision> revisions = new LinkedHashSet<>(Arrays.asList(Revision.values()));
  JsonTypes types = JsonTypes.standard();
  boolean ignoreUnknownArguments;
  Limits limits = Limits.DEFAULT;
  int maxCallsInFlight = 10_000;
  int maxCallsPerCaller = 1_000;
  int maxSubscriptions = 100_000;
  int pageSize = 2_000;
  Duration answerTimeout = Duration.ofMinutes(10);
  List<byte[]> stateKeys = List.of();
  Store store = Store.inMemory();
  @Nullable Authenticator authenticator;
  @Nullable Relay relay;
  JsonObject capabilities = JsonObject.EMPTY;
  Map<String, Consumer<JsonObject>> notified = new HashMap<>();
  Duration taskRetention = Duration.ofHours(1);
  int maxTasks = 100_000;
  Duration listTtl = Duration.ZERO;
  boolean offersResources;
  boolean offersPrompts;
  @Nullable BiPredicate<Caller, Definition> filter;
  Executor executor = Threads.SHARED;
  InstantSource clock = InstantSource.system();
  Duration shutdownGrace = Duration.ofSeconds(30);

  Settings(Implementation info) {
    this.info = info.json();
    name = info.name();
  }

  /** Set once any entry needs a scope. */
  volatile boolean hasScopes;

  /** Set once any tool could become a task. */
  volatile boolean hasTasks;

  boolean hidesAnything() {
    return filter != null || hasScopes;
  }

  boolean shows(Caller caller, Entry entry) {
    return caller.hasScopes(entry.scopes) && passesFilter(caller, entry);
  }

  boolean passesFilter(Caller caller, Entry entry) {
    return filter == null || filter.test(caller, entry.definition);
  }

  Settings copy() {
    try {
      Settings copy = (Settings) clone();
      copy.interceptors = List.copyOf(interceptors);
      copy.notified = Map.copyOf(notified);
      return copy;
    } catch (CloneNotSupportedException e) {
      throw new AssertionError(e);
    }
  }
}
