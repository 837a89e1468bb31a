package dev.chela.mcp.protocol.transport;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CheckReturnValue;
import dev.chela.mcp.protocol.Caller;
import dev.chela.mcp.protocol.Limits;
import dev.chela.mcp.protocol.Message;
import dev.chela.mcp.protocol.internal.threads.Threads;

/**
 * Joins a client to a server in the same JVM, mainly for tests. Every message is encoded and read
 * again, as on a real wire.
 */
public final class InMemoryTransport implements ClientTransport {
  private final Service server;
  private final Caller caller;

  private InMemoryTransport(Service server, Caller caller) {
    this.caller = caller;
    this.server = server;
  }

  /** Returns a transport to {@code server}, which any number of clients may share. */
  public static InMemoryTransport to(Service server) {
    return new InMemoryTransport(requireNonNull(server), Caller.LOCAL);
  }

  /** Returns a transport whose requests come from {@code caller}, and not {@link Caller#LOCAL}. */
  @CheckReturnValue
  public InMemoryTransport as(Caller caller) {
    return new InMemoryTransport(server, requireNonNull(caller));
  }

  @Override
  public Channel open(Receiver receiver, Limits limits) {
    DuplexSession session =
        new DuplexSession() {
          @Override
          public Caller caller() {
            return caller;
          }

          @Override
          public void send(Message message) {
            receiver.received(copy(message, limits));
          }
        };
    Service.Connection connection = server.connect(session);
    return new Channel() {
      @Override
      public void send(Message message) {
        Runnable work = connection.accept(copy(message, server.limits()), session);
        if (work != null) {
          Threads.execute(work);
        }
      }

      @Override
      public void close() {
        connection.close();
      }
    };
  }

  private static Message copy(Message message, Limits limits) {
    byte[] bytes = message.encode();
    return Message.decode(bytes, 0, bytes.length, limits);
  }

  @Override
  public String toString() {
    return "the in-memory server";
  }
}
