package dev.chela.benchmarks.contest;

import static java.util.Objects.requireNonNull;

import dev.chela.mcp.protocol.JsonObject;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The workloads of a server on Streamable HTTP. One thread drives all connections. */
final class HttpDriver extends Child {
  private static final int CONNECTIONS = 32;

  final InetSocketAddress address;
  private final Selector selector = Selector.open();
  private final List<HttpConnection> connections = new ArrayList<>();
  private @Nullable Era opened;

  HttpDriver(ProcessBuilder command, int port) throws IOException {
    super(command);
    address = new InetSocketAddress(InetAddress.getLoopbackAddress(), port);
  }

  static int freePort() throws IOException {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    }
  }

  void awaitListening() throws IOException, InterruptedException {
    expectProgress();
    while (process.isAlive()) {
      try {
        SocketChannel.open(address).close();
        deadline = 0;
        return;
      } catch (ConnectException e) {
        Thread.sleep(5);
      }
    }
    throw gone(0);
  }

  Figures firstCall(Era era) throws IOException {
    HttpConnection connection = open(era);
    exchange(connection, "tools/list", era.request(nextId++, "tools/list", ""));
    Failure.unless(
        connection.reply().object("result").list("tools").size() == Contestant.TOOLS,
        "it listed other tools");
    Call call = Call.add(nextId++);
    exchange(connection, "tools/call", call.json(era));
    long answeredAt = System.nanoTime();
    call.check(connection.reply());
    return startUp(answeredAt);
  }

  /** Keeps one call in flight on each connection, each in its own session if the era has them. */
  Figures load(Era era, double seconds) throws IOException {
    if (era != opened) {
      closeConnections();
      while (connections.size() < CONNECTIONS) {
        open(era);
      }
      opened = era;
      started();
    }
    for (HttpConnection connection : connections) {
      // It may have idled out while the others had their turns.
      connection.reconnect();
    }
    Map<HttpConnection, Call> calls = new HashMap<>();
    Meter meter = new Meter(this, seconds);
    int first = nextId;
    for (HttpConnection connection : connections) {
      calls.put(connection, sendCall(connection, era));
    }
    while (!calls.isEmpty()) {
      for (SelectionKey key : select(calls.size())) {
        HttpConnection connection = (HttpConnection) key.attachment();
        if (connection.read()) {
          requireNonNull(calls.remove(connection)).check(connection.reply());
          if (meter.isRunning()) {
            calls.put(connection, sendCall(connection, era));
          }
        }
      }
    }
    return meter.throughput(nextId - first);
  }

  @Override
  void stop() {
    super.stop();
    try (selector) {
      closeConnections();
    } catch (IOException e) {
      // The server's end has gone already.
    }
  }

  private void closeConnections() throws IOException {
    for (HttpConnection connection : connections) {
      connection.close();
    }
    connections.clear();
  }

  private Call sendCall(HttpConnection connection, Era era) throws IOException {
    Call call = Call.add(nextId++);
    connection.send("tools/call", call.json(era));
    return call;
  }

  private HttpConnection open(Era era) throws IOException {
    HttpConnection connection = new HttpConnection(address, selector, era);
    connections.add(connection);
    exchange(connection, "server/discover", era.opening(nextId++));
    JsonObject result = connection.isOk() ? connection.reply().object("result") : JsonObject.EMPTY;
    if (era == Era.SESSION) {
      Failure.unless(result.containsKey("protocolVersion"), "it refused initialize");
      connection.joinSession();
      exchange(connection, "", Era.INITIALIZED);
    } else if (!result.strings("supportedVersions").contains(era.revision)) {
      throw new Failure.NotOffered();
    }
    return connection;
  }

  private void exchange(HttpConnection connection, String method, String json) throws IOException {
    connection.send(method, json);
    while (connection.isWaiting()) {
      for (SelectionKey key : select(1)) {
        ((HttpConnection) key.attachment()).read();
      }
    }
  }

  private Set<SelectionKey> select(int unanswered) throws IOException {
    selector.selectedKeys().clear();
    if (selector.select(patienceSeconds * 1000L) == 0) {
      throw new Failure("silent for " + patienceSeconds + " s, with " + unanswered + " unanswered");
    }
    return selector.selectedKeys();
  }
}
