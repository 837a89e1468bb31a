package dev.chela.mcp.protocol.transport;

import dev.chela.mcp.protocol.Limits;
import dev.chela.mcp.protocol.McpException;
import dev.chela.mcp.protocol.Message;
import dev.chela.mcp.protocol.Registration;
import dev.chela.mcp.protocol.TransportException;
import java.util.Map;

/** A way to reach one server. A client opens it again after a connection has ended. */
public interface ClientTransport {
  /**
   * Opens a connection.
   *
   * @throws TransportException if the server cannot be started or reached
   */
  Channel open(Receiver receiver, Limits limits);

  /** An open connection. Safe for any thread. */
  interface Channel extends AutoCloseable {
    /**
     * Sends a message, without waiting for the server to read it.
     *
     * @throws TransportException if the message cannot be taken
     */
    void send(Message message);

    /** Sends a request with further headers, which only HTTP has a place for. */
    default void send(Message message, Map<String, String> headers) {
      send(message);
    }

    /**
     * Returns whether even a request that the server does not understand is sure to be answered.
     */
    default boolean answersEveryRequest() {
      return false;
    }

    /**
     * Returns the user's headers that a request with these further ones would carry now. They say
     * who is asking, so a cached answer is reused only for equal ones. A request that is sent with
     * the returned map carries just those, whichever thread sends it.
     */
    default Map<String, String> userHeaders(Map<String, String> further) {
      return further;
    }

    /** Returns a sentence that may explain the server's silence, starting with ". "; or nothing. */
    default String diagnosis() {
      return "";
    }

    /** Ends the connection, and frees its processes, sockets and threads. */
    @Override
    void close();
  }

  /** Takes what a connection brings. Its methods return promptly, and are safe for any thread. */
  interface Receiver {
    /** Takes a message from the server. */
    void received(Message message);

    /** Learns that one request will get no answer. */
    void failed(Object requestId, McpException cause);

    /** Stops every timeout until the returned registration is closed, while the user signs in. */
    Registration pauseTimeouts();

    /** Learns that new requests need a new connection. Those in flight may still be answered. */
    void expired();

    /** Learns that the connection has ended, so that no answer will come to any request. */
    void closed(TransportException cause);
  }
}
