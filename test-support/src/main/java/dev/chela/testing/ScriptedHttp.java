package dev.chela.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.chela.mcp.protocol.JsonObject;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;

/** An HTTP server on a bare socket: a plain MCP server, but for what a test's script answers. */
public final class ScriptedHttp implements AutoCloseable {
  public final List<Asked> seen = new CopyOnWriteArrayList<>();
  public final Set<Socket> sockets = ConcurrentHashMap.newKeySet();
  public final ExecutorService threads = Executors.newCachedThreadPool();
  public final AtomicInteger sessions = new AtomicInteger();
  public volatile boolean stateless;
  public volatile Script script = asked -> {};
  private final ServerSocket listener = new ServerSocket(0, 200, InetAddress.getLoopbackAddress());

  public interface Script {
    void run(Asked asked) throws Exception;
  }

  public static final class Asked {
    public final Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    public final Socket socket;
    public final String verb;
    public final String target;
    public final JsonObject body;
    private boolean answered;

    Asked(Socket socket) throws IOException {
      this.socket = socket;
      InputStream in = socket.getInputStream();
      String[] start = line(in).split(" ", 3);
      verb = start[0];
      target = start[1];
      for (String line = line(in); !line.isEmpty(); line = line(in)) {
        String[] field = line.split(": ?", 2);
        headers.put(field[0], field[1]);
      }
      int length = Integer.parseInt(headers.getOrDefault("Content-Length", "0"));
      body =
          length == 0
              ? JsonObject.EMPTY
              : JsonObject.parse(new String(in.readNBytes(length), UTF_8));
    }

    /** Takes a JSON-RPC method or an HTTP one. */
    public boolean is(String method) {
      return body.string("method", verb).equals(method);
    }

    public String result(String json) {
      return "{\"jsonrpc\":\"2.0\",\"id\":"
          + body.get("id")
          + ",\"result\":"
          + json.replace('\'', '"')
          + "}";
    }

    public String text(String text) {
      return result("{'content':[{'type':'text','text':'" + text + "'}]}");
    }

    public void reply(int status, String content, String... fields) throws IOException {
      write(
          "HTTP/1.1 "
              + status
              + " X\r\nContent-Length: "
              + content.length()
              + "\r\n"
              + String.join("\r\n", fields)
              + (fields.length == 0 ? "\r\n" : "\r\n\r\n")
              + content);
    }

    public void events(String events) throws IOException {
      reply(200, events, "Content-Type: text/event-stream");
    }

    public void write(String text) throws IOException {
      answered = true;
      socket.getOutputStream().write(text.getBytes(UTF_8));
    }

    private static String line(InputStream in) throws IOException {
      StringBuilder line = new StringBuilder();
      for (int next = in.read(); next != '\n'; next = in.read()) {
        if (next < 0) {
          throw new IOException("closed");
        }
        line.append((char) next);
      }
      return line.toString().strip();
    }
  }

  public ScriptedHttp() throws IOException {
    threads.execute(
        () -> {
          try {
            while (true) {
              Socket socket = listener.accept();
              sockets.add(socket);
              threads.execute(() -> serve(socket));
            }
          } catch (IOException e) {
            // The test is over.
          }
        });
  }

  public URI uri(String user, String path) {
    return URI.create("http://" + user + "127.0.0.1:" + listener.getLocalPort() + path);
  }

  public List<Asked> seen(String method) {
    return seen.stream().filter(asked -> asked.is(method)).toList();
  }

  public void on(String method, Script answer) {
    Script before = script;
    script = asked -> (asked.is(method) ? answer : before).run(asked);
  }

  private void serve(Socket socket) {
    try (socket) {
      socket.setTcpNoDelay(true);
      while (true) {
        Asked asked = new Asked(socket);
        seen.add(asked);
        script.run(asked);
        if (!asked.answered) {
          answer(asked);
        }
      }
    } catch (Exception e) {
      // The client or the script has hung up.
    } finally {
      sockets.remove(socket);
    }
  }

  private void answer(Asked asked) throws IOException {
    String offers = "'capabilities':{'tools':{'listChanged':true}}";
    switch (asked.body.string("method", asked.verb)) {
      case "server/discover" ->
          asked.reply(
              stateless ? 200 : 400,
              stateless ? asked.result("{'supportedVersions':['2026-07-28']," + offers + "}") : "");
      case "initialize" ->
          asked.reply(
              200,
              asked.result("{'protocolVersion':'2025-11-25'," + offers + "}"),
              "Mcp-Session-Id: s" + sessions.incrementAndGet());
      case "tools/call" -> asked.reply(200, asked.text("ok"), "Set-Cookie: user=first");
      case "tools/list" ->
          asked.reply(200, asked.result("{'tools':[],'ttlMs':60000,'cacheScope':'private'}"));
      case "GET" -> asked.reply(405, "");
      default -> asked.reply(202, "");
    }
  }

  @Override
  public void close() throws IOException {
    listener.close();
    for (Socket socket : sockets) {
      socket.close();
    }
    threads.shutdownNow();
  }
}
