package dev.chela.soak;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.chela.mcp.protocol.Revision;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;

/** A client on one socket, which reads only when told to and leaves without a word. */
final class Visitor implements AutoCloseable {
  private static final String CAPABILITIES =
      "{'elicitation':{'form':{}},'extensions':{'io.modelcontextprotocol/tasks':{}}}";

  final URI url;
  final Revision revision;
  private final Socket socket = new Socket();
  private final InputStream in;
  private String session = "";

  Visitor(URI url, Revision revision) throws IOException {
    this.url = url;
    this.revision = revision;
    socket.setReceiveBufferSize(16 << 10);
    socket.setSoTimeout(60_000);
    socket.connect(new InetSocketAddress(url.getHost(), url.getPort()));
    in = new BufferedInputStream(socket.getInputStream(), 1024);
  }

  /** Connects, and opens a session if the revision has them. */
  static Visitor arrive(URI url, Revision revision) throws IOException {
    Visitor visitor = new Visitor(url, revision);
    if (!revision.isStateless()) {
      visitor.request(
          "initialize",
          "",
          "'protocolVersion':'%s','capabilities':%s,'clientInfo':{'name':'visitor','version':'1'}"
              .formatted(revision.id(), CAPABILITIES));
      visitor.readThrough("Mcp-Session-Id: ");
      visitor.session = "Mcp-Session-Id: " + visitor.readThrough("\r\n") + "\r\n";
      visitor.readThrough("serverInfo");
      visitor.announce("notifications/initialized", "");
    }
    return visitor;
  }

  /** Returns another connection in the same session. */
  Visitor again() throws IOException {
    Visitor other = new Visitor(url, revision);
    other.session = session;
    return other;
  }

  /** Opens the stream that tells of changes. */
  void listen() throws IOException {
    if (revision.isStateless()) {
      request("subscriptions/listen", "", "'notifications':{'toolsListChanged':true}");
      readThrough("notifications/subscriptions/acknowledged");
    } else {
      send("GET", "", "");
      readThrough("text/event-stream");
    }
  }

  void call(String tool, String arguments) throws IOException {
    request("tools/call", tool, "'name':'%s','arguments':{%s}".formatted(tool, arguments));
  }

  /** Sends a request with id 1. Here and elsewhere, JSON is written with single quotes. */
  void request(String method, String name, String params) throws IOException {
    String meta =
        revision.isStateless()
            ? ",'io.modelcontextprotocol/protocolVersion':'%s','io.modelcontextprotocol/clientCapabilities':%s"
                .formatted(revision.id(), CAPABILITIES)
            : "";
    send(
        "POST",
        "Mcp-Method: " + method + "\r\n" + (name.isEmpty() ? "" : "Mcp-Name: " + name + "\r\n"),
        "{'jsonrpc':'2.0','id':1,'method':'%s','params':{%s,'_meta':{'progressToken':1%s}}}"
            .formatted(method, params, meta));
  }

  void announce(String method, String params) throws IOException {
    send("POST", "", "{'jsonrpc':'2.0','method':'%s','params':{%s}}".formatted(method, params));
    readThrough("HTTP/1.1 202");
  }

  /** Reads up to the end of {@code expected}, and returns what came before it. */
  String readThrough(String expected) throws IOException {
    StringBuilder text = new StringBuilder();
    try {
      while (text.indexOf(expected, text.length() - expected.length()) < 0) {
        int next = in.read();
        if (next < 0) {
          throw new IOException("The server closed the connection");
        }
        text.append((char) next);
      }
    } catch (IOException e) {
      throw new IOException("No " + expected + " in %.2000s".formatted(text), e);
    }
    return text.substring(0, text.length() - expected.length());
  }

  @Override
  public void close() throws IOException {
    socket.close();
  }

  private void send(String method, String headers, String body) throws IOException {
    String head =
        String.join(
            "\r\n",
            method + " " + url.getPath() + " HTTP/1.1",
            "Host: " + url.getAuthority(),
            "Content-Type: application/json",
            "Accept: application/json, text/event-stream",
            "MCP-Protocol-Version: " + revision.id(),
            "Content-Length: " + body.length(),
            session + headers);
    socket.getOutputStream().write((head + "\r\n" + body.replace('\'', '"')).getBytes(UTF_8));
  }
}
