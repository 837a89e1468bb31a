package dev.chela.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.Limits;
import dev.chela.mcp.protocol.Message;
import dev.chela.mcp.protocol.TransportException;
import dev.chela.mcp.protocol.internal.threads.Threads;
import dev.chela.mcp.protocol.transport.ClientTransport;
import dev.chela.mcp.protocol.transport.Service;
import dev.chela.mcp.stdio.StdioServer;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;

/** A server on the stdio transport, in this JVM, with the client's end of its streams. */
public final class PipedServer implements AutoCloseable {
  public static final String META =
      "'_meta':{'io.modelcontextprotocol/protocolVersion':'2026-07-28',"
          + "'io.modelcontextprotocol/clientCapabilities':{}}";

  public final SpecCheck check = new SpecCheck("Server");
  private final Socket client;
  private final BufferedReader replies;

  /** Sockets stand in for pipes, since an interrupt closes the JDK's own. */
  public PipedServer(Service server) {
    try (ServerSocket listener = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      client = new Socket(listener.getInetAddress(), listener.getLocalPort());
      client.setTcpNoDelay(true);
      Socket served = listener.accept();
      served.setTcpNoDelay(true);
      replies = new BufferedReader(new InputStreamReader(client.getInputStream(), UTF_8));
      Threads.start("piped-server", () -> serve(server, served));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static ClientTransport transport(Service server) {
    return (receiver, limits) -> {
      PipedServer piped = new PipedServer(server);
      Threads.start(
          "piped-client",
          () -> {
            for (String line; (line = piped.line()) != null; ) {
              receiver.received(decode(line, limits));
            }
            receiver.closed(new TransportException("The server has ended"));
          });
      return new ClientTransport.Channel() {
        @Override
        public void send(Message message) {
          piped.write(new String(message.encode(), UTF_8) + "\n");
        }

        @Override
        public void close() {
          piped.close();
        }
      };
    };
  }

  /** Sends a line that is written with single quotes. */
  public void send(String line) {
    String json = line.replace('\'', '"');
    check.sent("Client", decode(json, Limits.DEFAULT));
    write(json + "\n");
  }

  public void request(Object id, String method, String params) {
    send("{'jsonrpc':'2.0','id':" + id + ",'method':'" + method + "','params':" + params + "}");
  }

  public JsonObject ask(String method, String params) {
    request(1, method, params);
    return receive();
  }

  public JsonObject initialize(Object revision) {
    return ask(
        "initialize",
        "{'protocolVersion':'"
            + revision
            + "','capabilities':{},'clientInfo':{'name':'raw','version':'1'}}");
  }

  public JsonObject receive() {
    return JsonObject.parse(receiveLine());
  }

  public String receiveLine() {
    String line = line();
    if (line != null) {
      check.sent("Server", decode(line, Limits.DEFAULT));
    }
    return line;
  }

  public synchronized void write(String text) {
    try {
      client.getOutputStream().write(text.getBytes(UTF_8));
    } catch (IOException e) {
      throw new TransportException("The server has ended", e);
    }
  }

  public void endInput() throws IOException {
    client.shutdownOutput();
  }

  @Override
  public void close() {
    try {
      client.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private String line() {
    try {
      client.setSoTimeout(30_000);
      return replies.readLine();
    } catch (IOException e) {
      return null;
    }
  }

  private static Message decode(String line, Limits limits) {
    byte[] bytes = line.getBytes(UTF_8);
    return Message.decode(bytes, 0, bytes.length, limits);
  }

  private static void serve(Service server, Socket socket) {
    try (socket) {
      StdioServer.serve(server, socket.getInputStream(), socket.getOutputStream());
    } catch (IOException | InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }
}
