package dev.chela.mcp.client;

import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.Limits;
import dev.chela.mcp.protocol.Message;
import dev.chela.mcp.protocol.Revision;
import dev.chela.mcp.protocol.transport.ClientTransport;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;

/** Answers on the sender's thread. Its one tool becomes a task that never ends. */
final class StubServer implements ClientTransport {
  final List<String> methods = new CopyOnWriteArrayList<>();
  private final BlockingQueue<Message> replies = new LinkedBlockingQueue<>();
  private volatile Receiver client;

  McpClient.Builder client() {
    return McpClient.builder(this).revision(Revision.V2025_11_25);
  }

  /** Sends the client a request, and returns its reply; or null if none comes. */
  Message ask(String method) throws InterruptedException {
    client.received(new Message.Request("q", method, JsonObject.EMPTY));
    return replies.poll(10, TimeUnit.SECONDS);
  }

  void changeTools() {
    client.received(new Message.Notification("notifications/tools/list_changed", JsonObject.EMPTY));
  }

  @Override
  public Channel open(Receiver receiver, Limits limits) {
    client = receiver;
    return new Channel() {
      @Override
      public void send(Message message) {
        if (message instanceof Message.Request request) {
          methods.add(request.method());
          receiver.received(new Message.Result(request.id(), result(request.method())));
        } else if (!(message instanceof Message.Notification)) {
          replies.add(message);
        }
      }

      @Override
      public void close() {}
    };
  }

  private static JsonObject result(String method) {
    String json =
        switch (method) {
          case "initialize" -> "{'protocolVersion':'2025-11-25','capabilities':{'tools':{}}}";
          case "tools/list" ->
              "{'ttlMs':60000,'tools':[{'name':'slow','inputSchema':{'type':'object'}}]}";
          case "tools/call" -> "{'resultType':'task','taskId':'t'}";
          case "tasks/get" -> "{'status':'working','statusMessage':'busy'}";
          default -> "{}";
        };
    return JsonObject.parse(json.replace('\'', '"'));
  }
}
