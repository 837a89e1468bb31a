package dev.chela.bridge;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.chela.mcp.protocol.internal.threads.Threads;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** A loopback TCP relay that can be cut. */
final class Wire implements AutoCloseable {
  private final ServerSocket listener = new ServerSocket(0, 0, InetAddress.getLoopbackAddress());
  private final List<Socket> open = new CopyOnWriteArrayList<>();

  /** While set, new connections are dropped. */
  volatile boolean isDown;

  /** The connection is cut, once, in place of passing on the server's bytes that hold this. */
  volatile String cutAt;

  Wire(int port) throws IOException {
    Threads.execute(
        () -> {
          try {
            while (true) {
              join(listener.accept(), port);
            }
          } catch (IOException closed) {
            // The test is over.
          }
        });
  }

  String url() {
    return "ws://127.0.0.1:" + listener.getLocalPort();
  }

  void cut() throws IOException {
    for (Socket socket : open) {

      socket.close();
    }
  }

  @Override
  public void close() throws IOException {
    listener.close();
    cut();
  }

  private void join(Socket client, int port) throws IOException {
    if (isDown) {
      client.close();
      return;
    }
    try {
      Socket server = new Socket(InetAddress.getLoopbackAddress(), port);
      open.addAll(List.of(client, server));
      Threads.execute(() -> pass(client, server));
      Threads.execute(() -> pass(server, client));
    } catch (IOException refused) {
      client.close();
    }
  }

  private void pass(Socket from, Socket to) {
    try (from;
        to) {
      InputStream in = from.getInputStream();
      byte[] bytes = new byte[1 << 16];
      for (int count = in.read(bytes); count > 0; count = in.read(bytes)) {
        String mark = cutAt;
        if (mark != null && new String(bytes, 0, count, UTF_8).contains(mark)) {
          cutAt = null;
          return;
        }
        to.getOutputStream().write(bytes, 0, count);
      }
    } catch (IOException cut) {
      // Both ends are closed.
    }
  }
}
