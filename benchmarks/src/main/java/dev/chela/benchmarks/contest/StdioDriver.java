package dev.chela.benchmarks.contest;

import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.JsonObject;
import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntFunction;

/** The workloads of a server on stdio. */
final class StdioDriver extends Child {
  private static final int IN_FLIGHT = 64;
  private static final int SLEEPERS = 500;

  private final Era era;
  private final int toolCount;
  private final Lines lines = new Lines(this);
  private final Map<Integer, Call> pending = new HashMap<>();

  StdioDriver(ProcessBuilder command, Era era, int toolCount) throws IOException {
    super(command);
    this.era = era;
    this.toolCount = toolCount;
  }

  void open() throws IOException {
    JsonObject reply = ask(era.opening(nextId));
    if (!reply.containsKey("result")) {
      throw new Failure("it refused the first request", reply);
    } else if (era == Era.SESSION) {
      lines.send(Era.INITIALIZED + "\n");
    }
    started();
  }

  Figures firstCall(IntFunction<Call> calls) throws IOException {
    listTools();
    call(calls);
    return startUp(lines.receivedAt);
  }

  /** A contestant that lets some through does less work than the others. */
  Figures invalidCalls() throws IOException {
    String order =
        "'name':'order','arguments':{'order':{'id':'x','customer':{'name':'n','email':'e'},'items':[%s]}}";
    int accepted = 0;
    for (String call :
        List.of(
            "'name':'add','arguments':{'a':'one','b':2}",
            "'name':'add','arguments':{'a':1}",
            "'name':'add','arguments':{'a':1.5,'b':2}",
            order.replace("%s", "{'sku':'s','quantity':'two','price':1}"),
            order.replace("%s", "{'quantity':2,'price':1}"))) {
      JsonObject reply = ask(era.request(nextId, "tools/call", call.replace('\'', '"')));
      accepted += reply.containsKey("error") || reply.object("result").isTrue("isError") ? 0 : 1;
    }
    Failure.unless(accepted == 0, "it accepted " + accepted + " of 5 invalid calls");
    return new Figures();
  }

  Figures sequential(IntFunction<Call> calls, double seconds) throws IOException {
    Meter meter = new Meter(this, seconds);
    do {
      meter.add(call(calls));
    } while (meter.isRunning());
    return meter.latency();
  }

  Figures pipelined(IntFunction<Call> calls, double seconds) throws IOException {
    Meter meter = new Meter(this, seconds);
    int first = nextId;
    while (meter.isRunning()) {
      fill(IN_FLIGHT, calls);
      do {
        settle();
      } while (lines.hasLine());
    }
    while (!pending.isEmpty()) {
      settle();
    }
    return meter.throughput(nextId - first);
  }

  Figures sleepers() throws IOException {
    long start = System.nanoTime();
    fill(SLEEPERS, Call::sleep);
    while (!pending.isEmpty()) {
      settle();
      Failure.unless(lines.receivedAt - start >= 95e6, "a sleep ended early");
      Failure.unless(lines.receivedAt - start < 10e9, "not done after 10 s");
    }
    return new Figures().with("ms", (lines.receivedAt - start) / 1e6);
  }

  Figures lists(double seconds) throws IOException {
    Meter meter = new Meter(this, seconds);
    do {
      meter.add(listTools());
    } while (meter.isRunning());
    return meter.latency();
  }

  /** Returns the round trip, which leaves out the driver's own encoding and checking. */
  private long call(IntFunction<Call> calls) throws IOException {
    Call call = calls.apply(nextId);
    call.check(ask(call.json(era)));
    return lines.receivedAt - lines.sentAt;
  }

  /** Fetches and checks every page, and returns the sum of their round trips. */
  private long listTools() throws IOException {
    Set<String> names = new HashSet<>();
    long nanos = 0;
    String cursor = null;
    do {
      JsonObject page =
          ask(era.request(
                  nextId, "tools/list", cursor == null ? "" : "\"cursor\":" + Json.write(cursor)))
              .object("result");
      nanos += lines.receivedAt - lines.sentAt;
      for (JsonObject tool : page.objects("tools", json -> json)) {
        if (tool.object("inputSchema").object("properties").isEmpty()
            || !names.add(tool.string("name", ""))) {
          throw new Failure("a tool is repeated, or has no schema", tool);
        }
      }
      cursor = page.list("tools").isEmpty() ? null : page.string("nextCursor");
    } while (cursor != null);
    Failure.unless(names.size() == toolCount, "it listed " + names.size() + " tools");
    return nanos;
  }

  /** Sends a request that has the next id. */
  private JsonObject ask(String request) throws IOException {
    lines.send(request + "\n");
    JsonObject reply = receive(1);
    if (!Integer.valueOf(nextId++).equals(reply.get("id"))) {
      throw new Failure("a reply has the wrong id", reply);
    }
    return reply;
  }

  /** Sends, in one write, as many calls as bring the pending ones up to the limit. */
  private void fill(int limit, IntFunction<Call> calls) {
    StringBuilder batch = new StringBuilder();
    while (pending.size() < limit) {
      Call call = calls.apply(nextId++);
      pending.put(call.id(), call);
      batch.append(call.json(era)).append('\n');
    }
    lines.send(batch.toString());
  }

  private void settle() throws IOException {
    JsonObject reply = receive(pending.size());
    Call call = reply.get("id") instanceof Integer id ? pending.remove(id) : null;
    if (call == null) {
      throw new Failure("a reply to no pending call", reply);
    }
    call.check(reply);
  }

  private JsonObject receive(int unanswered) throws IOException {
    while (true) {
      if (Json.parse(lines.next(unanswered)) instanceof JsonObject message
          && !message.containsKey("method")) {
        return message;
      }
    }
  }
}
