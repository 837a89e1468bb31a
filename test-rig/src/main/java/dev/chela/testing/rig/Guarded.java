package dev.chela.testing.rig;

import static org.assertj.core.api.Assertions.assertThat;

import dev.chela.mcp.protocol.AccessException;
import dev.chela.mcp.protocol.Authenticator;
import dev.chela.mcp.protocol.Caller;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.LogLevel;
import dev.chela.mcp.protocol.Store;
import dev.chela.mcp.server.McpServer;
import dev.chela.mcp.server.RequestContext;
import dev.chela.mcp.server.Resource;
import dev.chela.mcp.server.Tool;
import dev.chela.testing.RawHttp;
import java.lang.reflect.Proxy;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Stream;

/** A server whose tokens a test gives out and takes back, and requests to it written by hand. */
public abstract class Guarded extends Rig implements Authenticator {
  public static final String REPORT =
      "{'jsonrpc':'2.0','id':2,'method':'tools/call','params':{'name':'report'}}";
  public static final String PING = "{'jsonrpc':'2.0','id':3,'method':'ping'}";
  public static final String SUBSCRIBE =
      "{'jsonrpc':'2.0','id':4,'method':'resources/subscribe','params':{'uri':'hr://%s'}}";

  public final Map<String, Caller> tokens = new ConcurrentHashMap<>();
  public final CountDownLatch running = new CountDownLatch(1);
  public final CountDownLatch released = new CountDownLatch(1);
  public final CountDownLatch interrupted = new CountDownLatch(1);

  /** The revision and the session that requests name. */
  public String revision = "2025-11-25";

  public String session = "";

  public class Office {
    @Tool(scopes = "hr")
    String report(RequestContext request) throws InterruptedException {
      request.log(LogLevel.INFO, "early");
      running.countDown();
      try {
        released.await();
      } catch (InterruptedException e) {
        interrupted.countDown();
        throw e;
      }
      request.log(LogLevel.INFO, "late");
      request.progress().report(1, 2, "late");
      return "salaries";
    }

    @Resource(value = "hr://pay", scopes = "hr")
    String pay() {
      return "pay";
    }

    @Resource("hr://menu")
    String menu() {
      return "menu";
    }
  }

  @Override
  public Caller authenticate(String authorization) {
    Caller caller = authorization == null ? null : remembered(authorization);
    if (caller == null) {
      throw AccessException.unauthenticated("The token is not active");
    }
    return caller;
  }

  @Override
  public Caller remembered(String authorization) {
    Caller caller = tokens.get(authorization.substring("Bearer ".length()));
    return caller != null
            && caller.attributes().get("exp") instanceof Number exp
            && exp.doubleValue() * 1000 <= System.currentTimeMillis()
        ? null
        : caller;
  }

  /** Makes a token of Ada's. */
  public String token(String token, String... scopes) {
    tokens.put(token, Caller.named("ada", scopes));
    return token;
  }

  /** Makes a token of Ada's that lasts three seconds, time enough to use it on a busy machine. */
  public String expiring() {
    JsonObject claims = JsonObject.of("exp", System.currentTimeMillis() / 1000.0 + 3);
    tokens.put("expiring", new Caller("ada", Set.of("hr"), false, claims));
    return "expiring";
  }

  public McpServer.Builder office() {
    return server(new Office()).authenticate(this).stateKeys(List.of(new byte[32]));
  }

  /** Returns a store that nodes in this process share. */
  public static Store sharedStore() {
    Store memory = Store.inMemory();
    return (Store)
        Proxy.newProxyInstance(
            Store.class.getClassLoader(),
            new Class<?>[] {Store.class},
            (self, method, arguments) ->
                method.getName().equals("isShared") ? true : method.invoke(memory, arguments));
  }

  public void initialize(URI node, String token) {
    session = "";
    RawHttp opened = post(node, token, initialize());
    assertThat(opened.json()).containsKey("result");
    session = opened.header("Mcp-Session-Id");
  }

  public String initialize() {
    return "{'jsonrpc':'2.0','id':1,'method':'initialize','params':{'protocolVersion':'%s'}}"
        .formatted(revision);
  }

  public RawHttp post(URI node, String token, String body, String... headers) {
    return send("POST", node, token, body, headers);
  }

  public RawHttp get(URI node, String token, String... headers) {
    return send("GET", node, token, "", headers);
  }

  public RawHttp send(String method, URI node, String token, String body, String... headers) {
    Stream<String> usual =
        Stream.of(
            RawHttp.JSON,
            "Authorization: Bearer " + token,
            "MCP-Protocol-Version: " + revision,
            session.isEmpty() ? "X-No: session" : "Mcp-Session-Id: " + session);
    return closing(
        new RawHttp(
            method, node, body, Stream.concat(usual, Stream.of(headers)).toArray(String[]::new)));
  }

  /** Reads events until one has a text, and returns the header that resumes after it. */
  public static String readUntil(RawHttp stream, String text) {
    Map<String, String> event = stream.event();
    while (!event.getOrDefault("data", "").contains(text)) {
      event = stream.event();
    }
    return "Last-Event-ID: " + event.get("id");
  }
}
