package dev.chela.testing;

import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.Limits;
import dev.chela.mcp.protocol.Message;
import dev.chela.mcp.protocol.RpcException;
import dev.chela.mcp.protocol.ToolDefinition;
import dev.chela.mcp.protocol.ToolResult;
import dev.chela.mcp.protocol.TransportException;
import dev.chela.mcp.protocol.internal.threads.Threads;
import dev.chela.mcp.protocol.transport.ClientTransport;
import java.util.Collection;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.Predicate;

/** A server that is not ours: it answers each method as a test tells it to. */
public final class ScriptedServer implements ClientTransport {
  public final BlockingQueue<Message> got = new LinkedBlockingQueue<>();
  public final AtomicInteger starts = new AtomicInteger();
  private final Map<String, Function<Message.Request, JsonObject>> script =
      new ConcurrentHashMap<>();
  private volatile Receiver client;

  /** A server of 2025-11-25 that knows only {@code initialize}. */
  public ScriptedServer() {
    on(
        "initialize",
        "{'protocolVersion':'2025-11-25','serverInfo':{'name':'old','version':'1','mood':{'a':1}},"
            + "'capabilities':{'tools':{'listChanged':true}}}");
  }

  /** Returns a server with these tools, each of which answers "label/tool". */
  public static ScriptedServer withTools(String label, Collection<String> tools) {
    return new ScriptedServer()
        .on("tools/list", request -> listOf(tools))
        .on(
            "tools/call",
            request -> ToolResult.text(label + "/" + request.params().get("name")).json());
  }

  /** Returns a result of {@code tools/list}. */
  public static JsonObject listOf(Collection<String> tools) {
    return JsonObject.of("tools", tools.stream().map(name -> ToolDefinition.of(name, "")).toList());
  }

  public ScriptedServer on(String method, String result) {
    return on(method, request -> BaseRig.json(result));
  }

  /** The answer may be null, for silence, or throw an {@link RpcException}. */
  public ScriptedServer on(String method, Function<Message.Request, JsonObject> answer) {
    script.put(method, answer);
    return this;
  }

  public void send(Message message) {
    byte[] bytes = message.encode();
    client.received(Message.decode(bytes, 0, bytes.length, Limits.DEFAULT));
  }

  public JsonObject exit() {
    client.closed(new TransportException("The server exited"));
    return null;
  }

  public <M extends Message> M next(Class<M> kind, Predicate<M> wanted)
      throws InterruptedException {
    while (true) {
      Message message = BaseRig.take(got);
      if (kind.isInstance(message) && wanted.test(kind.cast(message))) {
        return kind.cast(message);
      }
    }
  }

  @Override
  public Channel open(Receiver receiver, Limits limits) {
    client = receiver;
    starts.incrementAndGet();
    return new Channel() {
      @Override
      public void send(Message message) {
        got.add(message);
        if (message instanceof Message.Request request) {
          Threads.execute(() -> answer(request));
        }
      }

      @Override
      public void close() {}
    };
  }

  private void answer(Message.Request request) {
    try {
      if (!script.containsKey(request.method())) {
        throw RpcException.methodNotFound(request.method());
      }
      JsonObject result = script.get(request.method()).apply(request);
      if (result != null) {
        send(new Message.Result(request.id(), result));
      }
    } catch (RpcException e) {
      send(new Message.Failure(request.id(), e));
    }
  }

  @Override
  public String toString() {
    return "the scripted server";
  }
}
