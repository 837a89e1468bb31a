package dev.chela.cli.pages;

import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.Limits;
import dev.chela.mcp.protocol.McpException;
import dev.chela.mcp.protocol.Message;
import dev.chela.mcp.protocol.Registration;
import dev.chela.mcp.protocol.TransportException;
import dev.chela.mcp.protocol.transport.ClientTransport;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/** A transport that reports each message, and for an answer how long it took. */
record Tap(ClientTransport transport, Consumer<JsonObject> listener) implements ClientTransport {
  private record Pending(String method, long nanos) {}

  @Override
  public Channel open(Receiver receiver, Limits limits) {
    Map<Object, Pending> pending = new ConcurrentHashMap<>();
    Channel channel =
        transport.open(
            new Receiver() {
              @Override
              public void received(Message message) {
                report(message, false, pending);
                receiver.received(message);
              }

              @Override
              public void failed(Object requestId, McpException cause) {
                pending.remove(List.of(true, requestId));
                receiver.failed(requestId, cause);
              }

              @Override
              public Registration pauseTimeouts() {
                return receiver.pauseTimeouts();
              }

              @Override
              public void expired() {
                receiver.expired();
              }

              @Override
              public void closed(TransportException cause) {
                receiver.closed(cause);
              }
            },
            limits);
    return new Channel() {
      @Override
      public void send(Message message) {
        send(message, Map.of());
      }

      @Override
      public void send(Message message, Map<String, String> headers) {
        report(message, true, pending);
        channel.send(message, headers);
      }

      @Override
      public boolean answersEveryRequest() {
        return channel.answersEveryRequest();
      }

      @Override
      public Map<String, String> userHeaders(Map<String, String> further) {
        return channel.userHeaders(further);
      }

      @Override
      public String diagnosis() {
        return channel.diagnosis();
      }

      @Override
      public void close() {
        channel.close();
      }
    };
  }

  @Override
  public String toString() {
    return transport.toString();
  }

  private void report(Message message, boolean isSent, Map<Object, Pending> pending) {
    JsonObject entry = JsonObject.of("sent", isSent, "message", message.toJson());
    Object answered =
        message instanceof Message.Result result
            ? result.id()
            : message instanceof Message.Failure failure ? failure.id() : null;
    Pending request = answered == null ? null : pending.remove(List.of(!isSent, answered));
    if (message instanceof Message.Request asked) {
      pending.put(List.of(isSent, asked.id()), new Pending(asked.method(), System.nanoTime()));
    }
    listener.accept(
        request == null
            ? entry
            : entry
                .with("method", request.method)
                .with("millis", (System.nanoTime() - request.nanos) / 1e6));
  }
}
