package dev.chela.mcp.server;

import static dev.chela.testing.BaseRig.json;
import static dev.chela.testing.BaseRig.take;

import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.Message;
import dev.chela.mcp.protocol.Revision;
import dev.chela.mcp.protocol.internal.messages.Meta;
import dev.chela.mcp.protocol.transport.DuplexSession;
import dev.chela.mcp.protocol.transport.Service;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;

/** A stateless client with no transport, whose requests run on the test's own thread. */
final class DirectClient extends DuplexSession {
  private static final JsonObject META =
      JsonObject.of(
          Meta.REVISION,
          Revision.V2026_07_28.id(),
          Meta.CLIENT_CAPABILITIES,
          json("{'elicitation':{},'extensions':{'" + Meta.TASKS + "':{}}}"));

  final Service.Connection connection;
  Executor threadContext;
  private final BlockingQueue<Message> received = new LinkedBlockingQueue<>();
  private int lastId;

  DirectClient(McpServer server) {
    connection = server.connect(this);
  }

  /** Sends a request, and returns the next message. */
  JsonObject ask(String method, String params) throws InterruptedException {
    deliver(new Message.Request(++lastId, method, json(params).with("_meta", META)));
    return next();
  }

  JsonObject call(String tool) throws InterruptedException {
    return ask("tools/call", "{'name':'" + tool + "'}");
  }

  void deliver(Message message) {
    Runnable work = connection.accept(message, this);
    if (work != null) {
      work.run();
    }
  }

  /** Returns a result, an error or a notification's parameters with its method. */
  JsonObject next() throws InterruptedException {
    Message message = take(received);
    if (message instanceof Message.Notification news) {
      return news.params().with("method", news.method());
    }
    return message instanceof Message.Failure failure
        ? failure.error().json()
        : ((Message.Result) message).result();
  }

  @Override
  public Executor threadContext() {
    return threadContext;
  }

  @Override
  public void send(Message message) {
    received.add(message);
  }
}
