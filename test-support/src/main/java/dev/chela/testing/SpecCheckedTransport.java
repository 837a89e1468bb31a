package dev.chela.testing;

import dev.chela.mcp.protocol.Limits;
import dev.chela.mcp.protocol.McpException;
import dev.chela.mcp.protocol.Message;
import dev.chela.mcp.protocol.Registration;
import dev.chela.mcp.protocol.TransportException;
import dev.chela.mcp.protocol.transport.ClientTransport;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;

/** A transport that keeps what passes through it, and checks that against the specification. */
public final class SpecCheckedTransport implements ClientTransport {
  public final List<Message> sent = Collections.synchronizedList(new ArrayList<>());
  public final List<Message> received = Collections.synchronizedList(new ArrayList<>());

  private final ClientTransport transport;
  private final String[] senders;
  private final List<SpecCheck> checks = new CopyOnWriteArrayList<>();

  /** Checks what these ends send: "Client", "Server" or both. */
  public SpecCheckedTransport(ClientTransport transport, String... senders) {
    this.transport = transport;
    this.senders = senders;
  }

  public List<String> faults() {
    return checks.stream().flatMap(check -> check.faults().stream()).toList();
  }

  @Override
  public Channel open(Receiver receiver, Limits limits) {
    SpecCheck check = new SpecCheck(senders);
    checks.add(check);
    Channel channel =
        transport.open(
            new Receiver() {
              @Override
              public void received(Message message) {
                check.sent("Server", message);
                received.add(message);
                receiver.received(message);
              }

              @Override
              public void failed(Object requestId, McpException cause) {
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
        check.sent("Client", message);
        sent.add(message);
        channel.send(message, headers);
      }

      @Override
      public boolean answersEveryRequest() {
        return channel.answersEveryRequest();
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
}
