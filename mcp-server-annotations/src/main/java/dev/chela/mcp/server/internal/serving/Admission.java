package dev.chela.mcp.server.internal.serving;

import dev.chela.mcp.protocol.Caller;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.RpcException;
import dev.chela.mcp.server.internal.calls.Failures;
import dev.chela.mcp.server.internal.calls.Settings;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/** Counts the calls in flight, in all and for each caller that has a name. */
final class Admission {
  private final Settings settings;
  private final AtomicInteger total = new AtomicInteger();
  private final Map<String, Integer> byCaller = new ConcurrentHashMap<>();

  Admission(Settings settings) {
    this.settings = settings;
  }

  /**
   * Counts a call, until {@link #leave}.
   *
   * @throws RpcException if there is no room for it
   */
  void enter(Caller caller) {
    int all = total.incrementAndGet();
    int own = caller.name().isEmpty() ? 0 : byCaller.merge(caller.name(), 1, Integer::sum);
    if (own > settings.maxCallsPerCaller) {
      leave(caller);
      throw new RpcException(
          RpcException.OVERLOADED,
          "This caller is at its limit of "
              + settings.maxCallsPerCaller
              + " calls in flight (maxCallsPerCaller), so this one was not run",
          JsonObject.of("limit", "caller"));
    } else if (all > settings.maxCallsInFlight) {
      leave(caller);
      throw Failures.overloaded(
          settings.maxCallsInFlight,
          "calls in flight (maxCallsInFlight), and did not run this one");
    }
  }

  void leave(Caller caller) {
    total.decrementAndGet();
    if (!caller.name().isEmpty()) {
      byCaller.computeIfPresent(caller.name(), (name, count) -> count == 1 ? null : count - 1);
    }
  }
}
