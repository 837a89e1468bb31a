package dev.chela.mcp.oauth;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.chela.mcp.client.McpClient;
import dev.chela.mcp.http.HttpTransport;
import dev.chela.mcp.http.McpEndpoint;
import dev.chela.mcp.protocol.Caller;
import dev.chela.mcp.protocol.Definition;
import dev.chela.mcp.protocol.Interceptor;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.ResourceDefinition;
import dev.chela.mcp.protocol.Revision;
import dev.chela.mcp.protocol.RpcException;
import dev.chela.mcp.protocol.transport.InMemoryTransport;
import dev.chela.mcp.server.Ask;
import dev.chela.mcp.server.Complete;
import dev.chela.mcp.server.Confirmation;
import dev.chela.mcp.server.Handler;
import dev.chela.mcp.server.McpServer;
import dev.chela.mcp.server.Prompt;
import dev.chela.mcp.server.Resource;
import dev.chela.mcp.server.Tool;
import dev.chela.mcp.server.ToolException;
import dev.chela.testing.rig.Hosts;
import dev.chela.testing.rig.Rig;
import dev.chela.testing.rig.Wire;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What one caller can reach of another's, by another spelling, a cache or a subscription. */
class AccessTest extends Rig {
  private static final Caller ADA = Caller.named("ada", "hr");
  private static final Caller BOB = Caller.named("bob");

  @Retention(RetentionPolicy.RUNTIME)
  @ParameterizedTest
  @EnumSource(names = {"V2025_11_25", "V2026_07_28"})
  @interface InBothEras {}

  static class Documents {
    @Resource(value = "docs://one/{name}", description = "One.")
    String one(@Complete("names") String name) {
      return name;
    }

    @Resource(value = "docs://many{/path*}", description = "Many.")
    String many(List<String> path) {
      return String.join("/", path);
    }

    @Resource(value = "docs://query{?name}", description = "By query.")
    String query(Optional<String> name) {
      return name.orElse("");
    }

    @Resource(value = "file://{+path}", description = "Any.", allowPaths = true)
    String any(String path) {
      return path;
    }

    List<String> names(String typed) {
      return List.of(typed + "passwd");
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "docs://one/%2Fetc%2Fhostname",
        "docs://one/%5CWindows%5Cwin.ini",
        "docs://one/%5C%5Chost%5Cshare",
        "docs://one/C:%5Cboot.ini",
        "docs://one/c%3Aboot.ini",
        "docs://one/a%2F..%2F..%2Fb",
        "docs://one/..%20%5Cb",
        "docs://many//etc/hostname",
        "docs://many/a/%2Fetc",
        "docs://query?name=../b",
        "docs://query?name=/etc/hostname"
      })
  void aValueThatWouldLeaveAFolderIsRefused(String uri) {
    assertThatThrownBy(() -> as(BOB, server(new Documents()).build()).readResource(uri))
        .isInstanceOf(RpcException.class)
        .hasMessageContaining("which as a path would leave its folder")
        .hasMessageContaining("allowPaths");
  }

  @Test
  void aResourceCanAskForPaths() {
    McpServer server =
        server(new Documents())
            .resource(
                ResourceDefinition.of("plain://{+path}", "plain", ""),
                Handler.requiring(
                    List.of("hr"), Handler.allowingPaths((values, context) -> values.get("path"))))
            .build();
    McpClient client = as(ADA, server);

    assertThat(text(client, "docs://one/a%2F..b%2Fhttps:c")).isEqualTo("a/..b/https:c");
    assertThat(text(client, "file:///etc/../hosts")).isEqualTo("/etc/../hosts");
    assertThat(text(client, "plain:///etc")).isEqualTo("/etc");
    assertThatThrownBy(() -> client.readResource("file:///a%00")).hasMessageContaining("a NUL");
    assertThatThrownBy(() -> as(BOB, server).readResource("plain:///etc"))
        .hasMessage("This needs the scope: hr");
  }

  @Test
  void aCompleterIsKeptInItsFolderToo() {
    McpClient client = as(BOB, server(new Documents()).build());

    assertThat(client.completeResource("docs://one/{name}", "name", "a/", Map.of()).values())
        .containsExactly("a/passwd");
    assertThat(client.completeResource("docs://one/{name}", "name", "/etc/", Map.of()).values())
        .isEmpty();
  }

  static class Menu {
    @Resource(value = "menu://all/café/{name}", description = "A dish.")
    String dish(String name) {
      return name;
    }

    @Resource(value = "menu://plat%20du%20jour/é", description = "Today's dish.")
    String today() {
      return "soup";
    }
  }

  @InBothEras
  void aUriIsFoundInEverySpelling(Revision revision) throws Exception {
    McpServer server = server(new Menu()).build();
    McpClient client = as(Caller.ANONYMOUS, server, revision);
    BlockingQueue<String> heard = new LinkedBlockingQueue<>();

    for (String uri :
        List.of(
            "menu://all/café/soup",
            "menu://all/caf%C3%A9/soup",
            "MENU://%61ll/caf%c3%a9/s%6Fup",
            "menu://plat du jour/%C3%A9")) {
      assertThat(client.readResource(uri))
          .singleElement()
          .matches(read -> read.uri().equals(uri) && "soup".equals(read.text()));
    }
    client.subscribe("menu://all/caf%c3%a9/a%40b", () -> heard.add("changed"));
    server.resourceUpdated("menu://all/café/a@b");

    assertThat(take(heard)).isEqualTo("changed");
    assertThat(
            client.completeResource("menu://all/caf%C3%A9/{name}", "name", "", Map.of()).values())
        .isEmpty();
    assertThat(server.removeResource("menu://plat du jour/%c3%a9")).isTrue();
  }

  @Test
  void anInterceptorSeesTheDeclaredSpelling() {
    List<String> seen = new ArrayList<>();
    McpClient client =
        as(
            BOB,
            server(new Menu())
                .intercept(
                    (call, next) -> {
                      Optional.ofNullable(call.target()).ifPresent(seen::add);
                      return next.proceed(call);
                    })
                .build());

    assertThat(client.readResource("menu://%61ll/caf%c3%a9/%61%20b").get(0).uri())
        .isEqualTo("menu://%61ll/caf%c3%a9/%61%20b");
    client.readResource("menu://%70lat du jour/%C3%A9");

    assertThat(seen).containsExactly("menu://all/café/a%20b", "menu://plat%20du%20jour/é");
  }

  static class Files {
    @Resource(value = "files://hr%20team/{name}", description = "Private.", scopes = "hr")
    String hr(String name) {
      return "private " + name;
    }

    @Resource(value = "files://résumé.txt", description = "Private.", scopes = "hr")
    String resume() {
      return "private";
    }

    @Resource(value = "files://{+path}", description = "Any file.", allowPaths = true)
    String any(String path) {
      return path;
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "files://%68r%20team/pay",
        "files://hr team/pay",
        "files://hr%20team%2Fpay",
        "files://hr%20team%5Cpay",
        "files://HR%20Team/pay",
        "files://hr%20team.%20/pay",
        "files://hr%20team//pay/",
        "files://./hr%20team/pay",
        "files:///hr%20team/pay",
        "files://open/../hr%20team/pay",
        "files://hr%20team/2026/pay",
        "files://HR%20team/pay%3F",
        "files://hr%20team/pay?x#y",
        "files://re%CC%81sume%CC%81.txt",
        "files://R%C3%89SUM%C3%89.TXT"
      })
  void aWiderTemplateDoesNotServeWhatIsHidden(String uri) {
    McpServer server = server(new Files()).build();

    assertThatThrownBy(() -> as(BOB, server).readResource(uri))
        .hasMessageMatching("This needs the scope: hr|Resource not found: .*");
    assertThat(as(ADA, server).readResource(uri)).hasSize(1);
    assertThat(text(as(BOB, server), "files://hr%20teams/pay")).isEqualTo("hr teams/pay");
  }

  static class Payroll {
    @Tool(description = "Pay.")
    String salary() {
      return "100";
    }

    @Prompt(description = "Review.")
    String review(boolean harsh) {
      return "Review";
    }

    @Resource(value = "pay://all", description = "All.")
    String all() {
      return "100";
    }
  }

  @InBothEras
  void aCacheDoesNotGiveAwayWhatIsHidden(Revision revision) {
    Map<Object, JsonObject> kept = new ConcurrentHashMap<>();
    Interceptor alias =
        (call, next) ->
            next.proceed(
                "wage".equals(call.target())
                    ? call.withParams(call.params().with("name", "salary"))
                    : call);
    Interceptor cache =
        (call, next) ->
            kept.computeIfAbsent(
                Arrays.asList(call.method(), call.target()), unused -> next.proceed(call));
    McpServer server =
        server(new Payroll())
            .filter((caller, entry) -> caller.equals(ADA))
            .intercept(alias)
            .intercept(cache)
            .build();
    McpClient ada = as(ADA, server, revision);
    assertThat(ada.callTool("salary", Map.of()).text()).isEqualTo("100");
    assertThat(text(ada, "pay://all")).isEqualTo("100");
    ada.getPrompt("review", Map.of("harsh", "true"));
    ada.completePrompt("review", "harsh", "", Map.of());
    assertThat(everything(ada)).hasSize(3);

    McpClient bob =
        closing(McpClient.builder(InMemoryTransport.to(server).as(BOB)).revision(revision).build());
    kept.keySet().removeIf(key -> key.toString().contains("initialize"));

    assertThat(everything(bob)).isEmpty();
    for (String name : List.of("salary", "wage")) {
      assertThatThrownBy(() -> bob.callTool(name, Map.of()))
          .hasMessage("Unknown tool: \"salary\".");
    }
    assertThatThrownBy(() -> bob.readResource("pay://all")).hasMessageContaining("not found");
    assertThatThrownBy(() -> bob.getPrompt("review", Map.of())).hasMessageContaining("Unknown");
    assertThatThrownBy(() -> bob.completePrompt("review", "harsh", "", Map.of()))
        .hasMessageContaining("Unknown");
  }

  static class Mail {
    final Set<String> readers = ConcurrentHashMap.newKeySet();
    final BlockingQueue<String> reads = new LinkedBlockingQueue<>();

    @Resource(value = "mail://box/{user}", description = "A mailbox.")
    String box(String user, Caller caller) {
      if (!caller.name().equals(user)) {
        throw new ToolException("Not yours");
      }
      return "mail";
    }

    @Resource(value = "mail://shared", description = "For some.")
    CompletableFuture<Optional<String>> shared(Caller caller) {
      Optional<String> text = Optional.of("mail").filter(any -> readers.contains(caller.name()));
      reads.add(caller.name());
      return CompletableFuture.completedFuture(text);
    }

    @Resource(value = "mail://guarded", description = "Asks first.")
    String guarded(@Ask("Open it?") Confirmation sure) {
      return "mail";
    }
  }

  @InBothEras
  void onlyThoseWhoCanReadCanSubscribe(Revision revision) {
    McpServer server =
        server(new Mail())
            .intercept(
                (call, next) -> {
                  if (call.method().equals("resources/read")
                      && "mail://box/ada".equals(call.target())) {
                    throw RpcException.invalidParams("Closed");
                  }
                  return next.proceed(call);
                })
            .build();
    McpClient bob = as(BOB, server, revision);

    bob.subscribe("mail://box/bob", () -> {});
    for (String uri : List.of("mail://box/eve", "mail://shared", "mail://guarded")) {
      assertThatThrownBy(() -> bob.subscribe(uri, () -> {})).isInstanceOf(RpcException.class);
    }
    assertThatThrownBy(() -> as(ADA, server, revision).subscribe("mail://box/ada", () -> {}))
        .isInstanceOf(RpcException.class);
  }

  @InBothEras
  void theLocalUserCanWaitForWhatIsNotThereYet(Revision revision) throws Exception {
    McpServer server = server(new Mail()).build();
    McpClient client = as(Caller.LOCAL, server, revision);
    BlockingQueue<String> heard = new LinkedBlockingQueue<>();
    server.addResource(
        ResourceDefinition.of("mail://file", "file", ""),
        (values, context) -> {
          throw new NoSuchFileException("mail");
        });
    client.subscribe("mail://file", () -> {});
    client.subscribe("mail://guarded", () -> {});
    client.subscribe("mail://shared", () -> heard.add("made"));

    server.resourceUpdated("mail://shared");

    assertThat(take(heard)).isEqualTo("made");
  }

  @InBothEras
  void aSubscriberThatLosesAccessIsToldOnceAndThenNoMore(Revision revision) throws Exception {
    Mail mail = new Mail();
    mail.readers.add("bob");
    McpServer server = server(mail).build();
    BlockingQueue<String> heard = new LinkedBlockingQueue<>();
    as(BOB, server, revision).subscribe("mail://shared", () -> heard.add("changed"));
    take(mail.reads);

    mail.readers.clear();
    for (int change = 0; change < 3; change++) {
      server.resourceUpdated("mail://shared");
      take(mail.reads);
    }
    take(heard);
    mail.readers.add("bob");
    server.resourceUpdated("mail://shared");
    take(heard);

    assertThat(List.copyOf(traffic.received))
        .filteredOn(message -> message.toString().contains("resources/updated"))
        .hasSize(2);
  }

  @InBothEras
  void addingASubscriptionDoesNotReadTheOthersAgain(Revision revision) {
    AtomicInteger reads = new AtomicInteger();
    McpServer server =
        server()
            .resource(
                ResourceDefinition.of("n://{n}", "n", ""),
                (values, context) -> reads.incrementAndGet())
            .build();
    McpClient client = connect(new Wire(Wire.Kind.HTTP, revision), server);

    for (int n = 0; n < 20; n++) {
      client.subscribe("n://" + n, () -> {});
    }

    assertThat(reads).hasValue(20);
  }

  @ParameterizedTest
  @ValueSource(strings = {"session", "stateless", "sse"})
  void aSubscriberIsCheckedWithItsHeadersAndThreadContext(String kind) throws Exception {
    ThreadLocal<String> tenant = new ThreadLocal<>();
    McpServer server =
        server()
            .authenticate(ResourceServer.staticToken("0123456789abcdef"))
            .resource(
                ResourceDefinition.of("team://news", "news", ""),
                (values, context) -> tenant.get() == null ? null : context.headers().get("X-Team"))
            .build();
    McpEndpoint.Builder endpoint =
        McpEndpoint.builder(server)
            .threadContext(
                () ->
                    work -> {
                      tenant.set("acme");
                      work.run();
                      tenant.remove();
                    });
    HttpTransport transport =
        HttpTransport.to(
                Hosts.jetty(closing((kind.equals("sse") ? endpoint.olderSse() : endpoint).build())))
            .header("Authorization", "Bearer 0123456789abcdef")
            .header("X-Team", "search");
    Revision revision = kind.equals("stateless") ? Revision.V2026_07_28 : Revision.V2025_11_25;
    BlockingQueue<String> heard = new LinkedBlockingQueue<>();
    closing(client(transport).revision(revision).connect())
        .subscribe("team://news", () -> heard.add("changed"));

    for (int change = 0; change < 3; change++) {
      server.resourceUpdated("team://news");
      assertThat(take(heard)).isEqualTo("changed");
    }
  }

  private static List<Definition> everything(McpClient client) {
    List<Definition> all = new ArrayList<>(client.listTools());
    all.addAll(client.listPrompts());
    all.addAll(client.listResources());
    return all;
  }

  private static String text(McpClient client, String uri) {
    return client.readResource(uri).get(0).text();
  }

  private McpClient as(Caller caller, McpServer server) {
    return as(caller, server, Revision.V2026_07_28);
  }

  private McpClient as(Caller caller, McpServer server, Revision revision) {
    return closing(client(InMemoryTransport.to(server).as(caller)).revision(revision).connect());
  }
}
