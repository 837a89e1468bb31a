package dev.chela.behaviour;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.assertj.core.api.Assertions.tuple;

import dev.chela.mcp.client.McpClient;
import dev.chela.mcp.protocol.Caller;
import dev.chela.mcp.protocol.Completion;
import dev.chela.mcp.protocol.Content;
import dev.chela.mcp.protocol.Definition;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.LogLevel;
import dev.chela.mcp.protocol.LogMessage;
import dev.chela.mcp.protocol.Message;
import dev.chela.mcp.protocol.PromptDefinition;
import dev.chela.mcp.protocol.PromptMessage;
import dev.chela.mcp.protocol.Registration;
import dev.chela.mcp.protocol.ResourceContents;
import dev.chela.mcp.protocol.ResourceDefinition;
import dev.chela.mcp.protocol.Revision;
import dev.chela.mcp.protocol.RpcException;
import dev.chela.mcp.protocol.transport.InMemoryTransport;
import dev.chela.mcp.schema.Param;
import dev.chela.mcp.server.Complete;
import dev.chela.mcp.server.McpServer;
import dev.chela.mcp.server.Prompt;
import dev.chela.mcp.server.RequestContext;
import dev.chela.mcp.server.Resource;
import dev.chela.mcp.server.Tool;
import dev.chela.testing.rig.Rig;
import dev.chela.testing.rig.Wire;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ResourcesAndPromptsTest extends Rig {
  enum Tone {
    FORMAL,
    FRIENDLY,
    CURT
  }

  record Page(int number, String order) {}

  static class Library {
    /** The shelf's name. */
    @Resource(value = "item://shelf", title = "Shelf")
    String shelf() {
      return "top";
    }

    @Resource("item://{id}")
    Optional<String> item(@Complete("ids") String id) {
      return id.equals("gone") ? Optional.empty() : Optional.of("<" + id + ">");
    }

    @Resource(value = "item://{id}/cover", mimeType = "image/png")
    CompletableFuture<byte[]> cover(int id) {
      return CompletableFuture.completedFuture(new byte[] {(byte) id});
    }

    @Resource("pages://all{?number,order}")
    Page page(@Param(defaultValue = "1") int number, Optional<String> order) {
      return new Page(number, order.orElse("any"));
    }

    private List<String> ids(String typed) {
      return IntStream.range(0, 150).mapToObj(n -> typed + n).toList();
    }

    /**
     * Drafts a letter.
     *
     * @param to who it is for
     */
    @Prompt(title = "Letter")
    List<Object> letter(@Complete("names") String to, @Param(defaultValue = "FORMAL") Tone tone) {
      return List.of(
          "Write to " + to + ", " + tone,
          PromptMessage.assistant("Dear"),
          Content.audio(new byte[1], "audio/wav"));
    }

    List<String> names(String typed, JsonObject others) {
      return List.of(typed + " " + others);
    }

    @Prompt
    String broken() {
      throw new IllegalStateException("hunter2");
    }

    @Tool
    void chatter(RequestContext context) {
      context.log(LogLevel.DEBUG, "detail");
      context.log(LogLevel.INFO, "news");
      context.log(LogLevel.ERROR, new Page(2, "x"));
    }
  }

  static class Mistakes {
    @Resource("a://{id}")
    String misnamed(String key) {
      return key;
    }

    @Resource("a://b{?page}")
    String required(int page) {
      return "";
    }

    @Resource("no scheme")
    String notAUri() {
      return "";
    }

    @Prompt
    int number(String a) {
      return 1;
    }

    @Prompt
    String incomplete(@Complete("nubmer") String a) {
      return a;
    }
  }

  @Wire.Every
  void resourcesAndTemplatesAreListedAndRead(Wire wire) {
    McpClient client = connect(wire, server(new Library()).pageSize(1).build());

    assertThat(client.listResources())
        .singleElement()
        .satisfies(
            shelf -> {
              assertThat(shelf.description()).isEqualTo("The shelf's name.");
              assertThat(shelf.title())
                  .isEqualTo(wire.since(Revision.V2025_06_18) ? "Shelf" : "shelf");
            });
    assertThat(client.listResourceTemplates())
        .extracting(ResourceDefinition::uri)
        .containsExactly("item://{id}/cover", "item://{id}", "pages://all{?number,order}");
    assertThat(client.readResource("item://shelf"))
        .containsExactly(ResourceContents.ofText("item://shelf", "text/plain", "top"));
    assertThat(client.readResource("item://7/cover"))
        .containsExactly(ResourceContents.ofBytes("item://7/cover", "image/png", new byte[] {7}));
    assertThat(client.readResource("pages://all?order=new"))
        .containsExactly(
            ResourceContents.ofText(
                "pages://all?order=new", "application/json", "{\"number\":1,\"order\":\"new\"}"));
  }

  @Wire.Every
  void variablesAreDecodedOnce(Wire wire) {
    McpClient client = connect(wire, new Library());

    assertThat(client.readResource("item://caf%C3%A9%20au%20lait").get(0).text())
        .isEqualTo("<café au lait>");
    assertThat(client.readResource("item://a+b%2520").get(0).text()).isEqualTo("<a+b%20>");
    assertThatThrownBy(() -> client.readResource("item://..%2Fsecret"))
        .hasMessageContaining("would leave its folder");
    assertThatThrownBy(() -> client.readResource("item://x/cover"))
        .hasMessage("Argument $.id: expected an integer but got \"x\".");
  }

  @Wire.Every
  void aMissingResourceHasItsRevisionsCodeOnTheWireAndOneCodeInTheClient(Wire wire) {
    McpClient client = connect(wire, new Library());

    for (String uri : List.of("item://gone", "other://x")) {
      assertThat(errorOf(() -> client.readResource(uri)))
          .containsEntry("code", -32602)
          .containsEntry("data", JsonObject.of("uri", uri));
      assertThat(errorOf(() -> client.request("resources/read", JsonObject.of("uri", uri))))
          .containsEntry("code", wire.revision().isStateless() ? -32602 : -32002);
    }
  }

  @Wire.Every
  void promptsTakeTypedArguments(Wire wire) {
    McpClient client = connect(wire, new Library());

    assertThat(client.listPrompts().get(1).arguments())
        .extracting(
            Definition::name, Definition::description, PromptDefinition.Argument::isRequired)
        .containsExactly(tuple("to", "who it is for", true), tuple("tone", "", false));
    List<PromptMessage> messages =
        client.getPrompt("letter", Map.of("to", "a friend", "tone", "CURT")).messages();
    assertThat(messages)
        .hasSize(3)
        .startsWith(PromptMessage.user("Write to a friend, CURT"), PromptMessage.assistant("Dear"));
    assertThat(errorOf(() -> client.getPrompt("letter", Map.of())))
        .containsEntry("code", -32602)
        .containsEntry("message", "Prompt \"letter\" needs a value for: to");
    assertThatThrownBy(() -> client.getPrompt("leter", Map.of()))
        .hasMessageEndingWith("Did you mean \"letter\"?");
    assertThat(errorOf(() -> client.getPrompt("broken", Map.of())).toString())
        .contains("-32603")
        .doesNotContain("hunter2");
  }

  @Wire.Every
  void argumentsAreCompleted(Wire wire) {
    McpClient client = connect(wire, new Library());

    assertThat(client.completePrompt("letter", "tone", "f", Map.of()).values())
        .containsExactly("FORMAL", "FRIENDLY");
    assertThat(client.completePrompt("letter", "to", "A", Map.of("tone", "CURT")).values())
        .containsExactly(wire.since(Revision.V2025_06_18) ? "A {\"tone\":\"CURT\"}" : "A {}");
    Completion many = client.completeResource("item://{id}", "id", "n", Map.of());
    assertThat(many.values()).hasSize(100).startsWith("n0");
    assertThat(many.hasMore()).isTrue();
  }

  @Wire.Every
  void subscribersHearOfTheirOwnResourcesOnly(Wire wire) throws Exception {
    McpServer server = server(new Library()).build();
    McpClient client = connect(wire, server);
    BlockingQueue<String> heard = new LinkedBlockingQueue<>();
    Registration first = client.subscribe("item://1", () -> heard.add("1"));
    client.subscribe("item://2", () -> heard.add("2"));

    server.resourceUpdated("item://3");
    server.resourceUpdated("item://1");
    assertThat(take(heard)).isEqualTo("1");
    first.close();
    server.resourceUpdated("item://1");
    server.resourceUpdated("item://2");

    assertThat(take(heard)).isEqualTo("2");
    assertThat(List.copyOf(traffic.received).toString()).doesNotContain("item://3");
    assertThatThrownBy(() -> client.subscribe("other://x", () -> {}))
        .isInstanceOf(RpcException.class)
        .hasMessageContaining("other://x");
  }

  @Wire.Every
  void resourcesAndPromptsComeAndGoAtRunTime(Wire wire) throws Exception {
    McpServer server = server().offerResources().offerPrompts().build();
    McpClient client = connect(wire, server);
    BlockingQueue<String> heard = new LinkedBlockingQueue<>();
    client.onResourcesChanged(
        () -> heard.add("resources " + client.listResourceTemplates().size()));
    client.onPromptsChanged(() -> heard.add("prompts " + client.listPrompts().size()));

    server.addResource(
        ResourceDefinition.of("n://{+path}", "n", ""),
        (variables, context) -> variables.string("path"));
    assertThat(take(heard)).isEqualTo("resources 1");
    assertThat(client.readResource("n://a/b").get(0).text()).isEqualTo("a/b");
    server.addPrompt(
        PromptDefinition.of("p", "").withArgument("x", "", true),
        (arguments, context) -> arguments.string("x"));
    assertThat(take(heard)).isEqualTo("prompts 1");
    assertThat(client.getPrompt("p", Map.of("x", "hi")).messages())
        .containsExactly(PromptMessage.user("hi"));

    assertThat(server.removeResource("n://{+path}")).isTrue();
    assertThat(take(heard)).isEqualTo("resources 0");
    assertThat(server.removePrompt("p")).isTrue();
    assertThat(take(heard)).isEqualTo("prompts 0");
  }

  @Wire.Every
  void logMessagesComeFromTheLevelAskedForInAnyLocale(Wire wire) throws Exception {
    Locale usual = Locale.getDefault();
    closing(() -> Locale.setDefault(usual));
    Locale.setDefault(Locale.forLanguageTag("tr-TR"));
    BlockingQueue<LogMessage> all = new LinkedBlockingQueue<>();
    BlockingQueue<LogMessage> severe = new LinkedBlockingQueue<>();
    McpServer server = server(new Library()).build();

    closing(client(wire, server).onLog(LogLevel.DEBUG, all::add).connect())
        .callTool("chatter", Map.of());
    closing(client(wire, server).onLog(LogLevel.CRITICAL, severe::add).connect())
        .callTool("chatter", Map.of());

    assertThat(take(all).data()).isEqualTo("detail");
    assertThat(take(all).json())
        .isEqualTo(json("{'level':'info','logger':'chatter','data':'news'}"));
    assertThat(take(all).data()).isEqualTo(json("{'number':2,'order':'x'}"));
    assertThat(traffic.received).noneMatch(Message.Notification.class::isInstance);
  }

  @Test
  void aStatelessRequestThatNamesNoLevelGetsNoLog() {
    connect(new Wire(Wire.Kind.MEMORY, Revision.V2026_07_28), new Library())
        .callTool("chatter", Map.of());

    assertThat(traffic.received).noneMatch(Message.Notification.class::isInstance);
  }

  @ParameterizedTest
  @EnumSource(Revision.class)
  void whatIsHiddenFromACallerDoesNotExistForIt(Revision revision) {
    Set<String> secret = Set.of("chatter", "shelf", "cover", "letter");
    McpServer server =
        server(new Library())
            .filter(
                (caller, entry) -> caller.name().equals("owner") || !secret.contains(entry.name()))
            .build();
    McpClient owner =
        closing(
            client(InMemoryTransport.to(server).as(Caller.named("owner")))
                .revision(revision)
                .connect());
    McpClient guest = closing(client(InMemoryTransport.to(server)).revision(revision).connect());

    assertThat(owner.listTools()).hasSize(1);
    assertThat(owner.readResource("item://shelf").get(0).text()).isEqualTo("top");
    assertThat(guest.listTools()).isEmpty();
    assertThat(guest.listResources()).isEmpty();
    assertThat(guest.listResourceTemplates()).hasSize(2);
    assertThat(guest.listPrompts()).hasSize(1);
    assertThatThrownBy(() -> guest.callTool("chatter", Map.of()))
        .hasMessage("Unknown tool: \"chatter\".");
    assertThatThrownBy(() -> guest.callTool("chater", Map.of()))
        .hasMessage("Unknown tool: \"chater\".");
    for (String uri :
        List.of("item://shelf", "item://%73helf", "item://1%2Fcover", "item://1%2F.%2F%2Fcover")) {
      assertThatThrownBy(() -> guest.readResource(uri))
          .hasMessage("Resource not found: \"" + uri + "\"");
    }
    assertThat(guest.readResource("item://%73hell").get(0).text()).isEqualTo("<shell>");
    assertThatThrownBy(() -> guest.subscribe("item://1/cover", () -> {}))
        .isInstanceOf(RpcException.class);
    assertThatThrownBy(() -> guest.getPrompt("letter", Map.of()))
        .hasMessage("Unknown prompt: \"letter\".");
    assertThatThrownBy(() -> guest.completePrompt("letter", "tone", "", Map.of()))
        .hasMessage("Unknown prompt: \"letter\".");
  }

  @Test
  void mistakesNameTheirFixes() {
    assertThatThrownBy(server(new Mistakes())::build)
        .hasMessageContainingAll(
            "Mistakes.misnamed: its parameters are [key], but its URI's variables are [id]",
            "Mistakes.required: a URI may leave out the query variable 'page'",
            "Mistakes.notAUri: Resource \"no scheme\" is not a URI",
            "Mistakes.number: a prompt returns a String",
            "Mistakes.incomplete: it names the method nubmer, of which there is none. Did you mean \"number\"?");
  }

  @Wire.Every
  void updatesStopWhenAResourceIsHidden(Wire wire) throws Exception {
    Set<String> hidden = ConcurrentHashMap.newKeySet();
    McpServer server =
        server(new Library()).filter((caller, entry) -> !hidden.contains(entry.name())).build();
    McpClient client = connect(wire, server);
    BlockingQueue<String> heard = new LinkedBlockingQueue<>();
    Stream.of("item://shelf", "item://1")
        .forEach(uri -> client.subscribe(uri, () -> heard.add(uri)));

    hidden.add("shelf");
    Stream.of("item://shelf", "item://1").forEach(server::resourceUpdated);

    assertThat(take(heard)).isEqualTo("item://1");
  }

  @Wire.Every
  void refusalsReachEachOfManySubscribers(Wire wire) {
    McpClient client = connect(wire, new Library());

    var attempts =
        IntStream.range(0, 10)
            .mapToObj(
                n ->
                    inBackground(
                        () -> catchThrowable(() -> client.subscribe("other://" + n, () -> {}))))
            .toList();

    assertThat(attempts)
        .extracting(CompletableFuture::join)
        .allMatch(RpcException.class::isInstance);
  }

  @ParameterizedTest
  @EnumSource(names = {"V2025_11_25", "V2026_07_28"})
  void subscriptionsAreBoundedInSize(Revision revision) {
    McpClient client = connect(new Wire(Wire.Kind.MEMORY, revision), new Library());
    client.subscribe("item://" + "a".repeat(600_000), () -> {});

    assertThatThrownBy(() -> client.subscribe("item://" + "b".repeat(600_000), () -> {}))
        .hasMessageContaining("1 MiB in all");
  }
}
