package dev.chela.behaviour;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.chela.mcp.client.CallOptions;
import dev.chela.mcp.client.McpClient;
import dev.chela.mcp.protocol.Caller;
import dev.chela.mcp.protocol.Cancellation;
import dev.chela.mcp.protocol.Elicitation;
import dev.chela.mcp.protocol.ElicitationResult;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.McpException;
import dev.chela.mcp.protocol.Message;
import dev.chela.mcp.protocol.Revision;
import dev.chela.mcp.protocol.Root;
import dev.chela.mcp.protocol.RpcException;
import dev.chela.mcp.protocol.SamplingRequest;
import dev.chela.mcp.protocol.SamplingResult;
import dev.chela.mcp.protocol.ToolDefinition;
import dev.chela.mcp.protocol.ToolResult;
import dev.chela.mcp.protocol.transport.InMemoryTransport;
import dev.chela.mcp.schema.Param;
import dev.chela.mcp.server.Answer;
import dev.chela.mcp.server.Ask;
import dev.chela.mcp.server.Confirmation;
import dev.chela.mcp.server.Handler;
import dev.chela.mcp.server.InputRequired;
import dev.chela.mcp.server.McpServer;
import dev.chela.mcp.server.Prompt;
import dev.chela.mcp.server.Question;
import dev.chela.mcp.server.Resolve;
import dev.chela.mcp.server.Resource;
import dev.chela.mcp.server.Tool;
import dev.chela.testing.PipedServer;
import dev.chela.testing.ScriptedServer;
import dev.chela.testing.rig.Rig;
import dev.chela.testing.rig.Wire;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

class QuestionsTest extends Rig {
  private static final Wire STATELESS = new Wire(Wire.Kind.MEMORY, Revision.V2026_07_28);

  private final AtomicInteger bodyRuns = new AtomicInteger();
  private final List<String> asked = new CopyOnWriteArrayList<>();
  private volatile List<String> freeSeats = List.of("1A", "2B");

  enum Meal {
    FISH,
    RICE
  }

  record Traveller(
      String name, @Param(defaultValue = "30") int age, Optional<LocalDate> born, Meal meal) {}

  record Extras(Set<Meal> meals) {}

  @Tool
  String book(
      String flight,
      @Ask("Book {seat} on {flight}? {{yes}") Confirmation sure,
      @Resolve("chooseSeat") String seat) {
    bodyRuns.incrementAndGet();
    return seat + " " + sure;
  }

  Question<String> chooseSeat(String flight) {
    return freeSeats.size() == 1
        ? Question.answered(freeSeats.get(0))
        : Question.choice("Seat on " + flight + "?", freeSeats);
  }

  @Tool
  String register(@Ask("Who?") Answer<Traveller> traveller) {
    return traveller.outcome() + " " + traveller.value().map(Object::toString).orElse("nobody");
  }

  @Tool
  String order(@Ask("Meals?") Extras extras) {
    return extras.toString();
  }

  @Tool
  String summarise(
      String text, @Ask("Summarise: {text}") SamplingResult summary, @Ask List<Root> roots) {
    return summary.text() + " for " + roots.get(0).name();
  }

  @Tool
  String signIn(@Resolve("page") Confirmation visited) {
    return visited.name();
  }

  Question<Confirmation> page() {
    return Question.url("Sign in", URI.create("https://example.com/connect"));
  }

  @Prompt
  String greeting(@Ask("Name?") Optional<String> name) {
    return "Hello " + name.orElse("you");
  }

  @Resource("secret://plans")
  String plans(@Ask("Open?") Confirmation sure) {
    return sure.name();
  }

  static class Mistakes {
    record Nested(Extras extras) {}

    @Tool
    void unasked(Confirmation sure) {}

    @Tool
    void misspelt(String branch, @Ask("Delete {brnach}?") Confirmation sure) {}

    @Tool
    void deep(@Ask("?") Nested form) {}

    @Tool
    void circular(@Ask("{b}") String a, @Ask("{a}") String b) {}

    @Tool
    void mistyped(@Resolve("text") int n) {}

    Question<String> text() {
      return Question.answered("");
    }
  }

  private McpClient answering(Wire wire, Function<Elicitation, ElicitationResult> user) {
    return closing(
        client(wire, server(this).build())
            .onElicitation(
                question -> {
                  asked.add(question.message());
                  return user.apply(question);
                })
            .connect());
  }

  private static ElicitationResult agree(Elicitation question) {
    return ElicitationResult.accept(
        question.message().startsWith("Seat") ? Map.of("value", "2B") : Map.of("confirm", true));
  }

  /** Runs a test in each revision that has elicitation. */
  @Retention(RetentionPolicy.RUNTIME)
  @ParameterizedTest
  @MethodSource("wiresThatAsk")
  @interface WhereUsersCanBeAsked {}

  static List<Wire> wiresThatAsk() {
    return Wire.all().stream().filter(wire -> wire.since(Revision.V2025_06_18)).toList();
  }

  @Wire.Every
  void dependentQuestionsComeInOrderAndTheBodyRunsOnce(Wire wire) {
    McpClient client = answering(wire, QuestionsTest::agree);

    ToolResult result = client.callTool("book", Map.of("flight", "$1 {seat}"));

    assertThat(client.listTools().get(0).inputSchema().object("properties"))
        .containsOnlyKeys("flight");
    if (wire.since(Revision.V2025_06_18)) {
      assertThat(result.text()).isEqualTo("2B CONFIRMED");
      assertThat(asked).containsExactly("Seat on $1 {seat}?", "Book 2B on $1 {seat}? {yes}");
      assertThat(bodyRuns).hasValue(1);
    } else {
      assertThat(result.text())
          .isEqualTo(
              "This needs elicitation, which the client's protocol version, "
                  + wire.revision()
                  + ", lacks.");
      assertThat(bodyRuns).hasValue(0);
    }
  }

  @WhereUsersCanBeAsked
  void nothingButAnExplicitYesConfirms(Wire wire) {
    freeSeats = List.of("1A");
    Map<String, String> outcomes =
        Map.of(
            "{'action':'decline','content':{'confirm':true}}", "1A DECLINED",
            "{'action':'cancel'}", "1A CANCELLED",
            "{'action':'accept','content':{'confirm':false}}", "1A DECLINED");

    outcomes.forEach(
        (response, outcome) ->
            assertThat(
                    answering(wire, question -> new ElicitationResult(json(response)))
                        .callTool("book", Map.of("flight", "F"))
                        .text())
                .isEqualTo(outcome));

    bodyRuns.set(0);
    McpClient autoAccepting = answering(wire, question -> ElicitationResult.accept());
    String failure;
    try {
      failure = autoAccepting.callTool("book", Map.of("flight", "F")).text();
    } catch (McpException e) {
      failure = e.getMessage();
    }
    assertThat(failure).contains("10 rounds", "Last asked");
    assertThat(bodyRuns).hasValue(0);
  }

  @WhereUsersCanBeAsked
  void aDeclineThatTheParameterCannotHoldStopsTheCall(Wire wire) {
    ToolResult result =
        answering(wire, question -> ElicitationResult.decline())
            .callTool("book", Map.of("flight", "F"));

    assertThat(result.isError()).isTrue();
    assertThat(result.text())
        .isEqualTo("The user declined the question \"seat\", so nothing was done.");
    assertThat(bodyRuns).hasValue(0);
  }

  @WhereUsersCanBeAsked
  void aFormIsAskedAgainUntilItFits(Wire wire) {
    McpClient client =
        answering(
            wire,
            question ->
                ElicitationResult.accept(
                    Map.of("name", "A", "meal", asked.size() == 1 ? "SOUP" : "RICE")));

    assertThat(client.callTool("register", Map.of()).text())
        .isEqualTo("CONFIRMED Traveller[name=A, age=30, born=Optional.empty, meal=RICE]");
    assertThat(asked).hasSize(2);
    assertThat(asked.get(1)).startsWith("Who?\n\nPlease correct:\nmeal: expected one of");
    assertThat(
            answering(wire, question -> ElicitationResult.cancel())
                .callTool("register", Map.of())
                .text())
        .isEqualTo("CANCELLED nobody");
  }

  @WhereUsersCanBeAsked
  void anAnswerIsNotAppliedToAQuestionThatHasChanged(Wire wire) {
    McpClient client =
        answering(
            wire,
            question -> {
              freeSeats = List.of("2B", "3C");
              return agree(question);
            });

    assertThat(client.callTool("book", Map.of("flight", "F")).text()).isEqualTo("2B CONFIRMED");
    assertThat(asked).containsExactly("Seat on F?", "Seat on F?", "Book 2B on F? {yes}");
  }

  @WhereUsersCanBeAsked
  void promptsAndResourcesAskToo(Wire wire) {
    McpClient client =
        answering(
            wire, question -> ElicitationResult.accept(Map.of("value", "crab", "confirm", true)));

    assertThat(client.getPrompt("greeting", Map.of()).messages().get(0).text())
        .isEqualTo("Hello crab");
    assertThat(client.readResource("secret://plans").get(0).text()).isEqualTo("CONFIRMED");
  }

  @WhereUsersCanBeAsked
  void pagesAndMultipleChoicesNeedTheirRevision(Wire wire) {
    McpClient client =
        closing(
            client(wire, server(this).build())
                .onElicitation(
                    question -> ElicitationResult.accept(Map.of("meals", List.of("FISH"))))
                .onUrlElicitation(
                    question ->
                        question.url().equals("https://example.com/connect")
                            ? ElicitationResult.accept()
                            : null)
                .connect());
    boolean able = wire.since(Revision.V2025_11_25);

    assertThat(client.callTool("signIn", Map.of()).text())
        .startsWith(able ? "CONFIRMED" : "This needs URL elicitation");
    assertThat(client.callTool("order", Map.of()).text())
        .startsWith(able ? "Extras[meals=[FISH]]" : "This needs multiple-choice forms");
  }

  @Wire.Every
  void theModelAndTheRootsCanBeAskedInEveryRevision(Wire wire) {
    McpClient client =
        closing(
            client(wire, server(this).build())
                .onSampling(
                    request -> SamplingResult.of("m", "<" + request.messages().get(0).text() + ">"))
                .roots(() -> List.of(Root.of(Path.of("/projects/shop"))))
                .connect());

    client.rootsChanged();

    assertThat(client.callTool("summarise", Map.of("text", "long")).text())
        .isEqualTo("<Summarise: long> for shop");
  }

  @Wire.Every
  void aMissingCapabilityIsNamed(Wire wire) {
    McpClient client = connect(wire, this);
    String message = "This needs a client capability that was not declared: roots, sampling.";

    if (wire.revision().isStateless()) {
      assertThat(errorOf(() -> client.callTool("summarise", Map.of("text", "t"))))
          .containsEntry("message", message)
          .containsEntry("code", -32021)
          .containsEntry("data", json("{'requiredCapabilities':{'sampling':{},'roots':{}}}"));
    } else {
      assertThat(client.callTool("summarise", Map.of("text", "t")).text()).isEqualTo(message);
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"V2025_11_25", "V2026_07_28"})
  void theUsersTimeDoesNotCountAgainstTheTimeout(Revision revision) {
    McpClient client =
        answering(
            new Wire(Wire.Kind.STDIO, revision),
            question -> {
              LockSupport.parkNanos(900_000_000);
              return agree(question);
            });
    client.listTools();

    assertThat(
            client
                .with(new CallOptions().timeout(Duration.ofMillis(700)))
                .readResource("secret://plans"))
        .hasSize(1);
  }

  @WhereUsersCanBeAsked
  void cancellingACallWithdrawsItsQuestion(Wire wire) throws Exception {
    Cancellation stop = new Cancellation();
    BlockingQueue<String> user = new LinkedBlockingQueue<>();
    McpClient client =
        answering(
            wire,
            question -> {
              user.add("asked");
              user.add(
                  catchThrowable(() -> new CountDownLatch(1).await()).getClass().getSimpleName());
              return agree(question);
            });
    var call =
        inBackground(
            () -> client.callTool("book", Map.of("flight", "F"), new CallOptions().cancelOn(stop)));
    take(user);

    stop.cancel();

    assertThat(take(user)).isEqualTo("InterruptedException");
    assertThatThrownBy(call::join).hasCauseInstanceOf(CancellationException.class);
    assertThat(bodyRuns).hasValue(0);
  }

  @WhereUsersCanBeAsked
  @SuppressWarnings("FutureReturnValueIgnored") // The server waits for a handler's future.
  void aPlainHandlerIsEnteredAgainWithAnswersAndState(Wire wire) {
    Question<JsonObject> form =
        Question.form(
            "N?", json("{'type':'object','properties':{'n':{'type':'integer','minimum':1}}}"));
    Handler twice =
        (arguments, context) ->
            CompletableFuture.supplyAsync(
                () -> {
                  Answer<JsonObject> answer = form.read(context.inputResponses().object("n"));
                  return answer == null || context.requestState().isEmpty()
                      ? InputRequired.of("n", form)
                          .withState(
                              answer == null ? JsonObject.EMPTY : answer.value().orElseThrow())
                      : context.requestState() + " " + answer.value().orElseThrow();
                });
    AtomicInteger n = new AtomicInteger();
    McpServer server = server().tool(ToolDefinition.of("twice", ""), twice).build();
    McpClient client =
        closing(
            client(wire, server)
                .onElicitation(
                    question -> ElicitationResult.accept(Map.of("n", n.getAndIncrement())))
                .connect());

    assertThat(client.callTool("twice", Map.of()).text()).isEqualTo("{\"n\":1} {\"n\":2}");
  }

  /** Returns the reply to one round of "book", sent by hand. */
  private JsonObject round(McpServer server, String flight, String state) {
    return raw(server)
        .ask(
            "tools/call",
            "{"
                + PipedServer.META.replace("Capabilities':{}", "Capabilities':{'elicitation':{}}")
                + ",'name':'book','arguments':{'flight':'"
                + flight
                + "'}"
                + (state == null
                    ? ""
                    : ",'requestState':'"
                        + state
                        + "','inputResponses':{'seat':{'action':'accept','content':{'value':'2B'}}}")
                + "}");
  }

  private String stateFrom(McpServer server) {
    return round(server, "F", null).object("result").string("requestState");
  }

  private static void assertRefused(JsonObject reply) {
    assertThat(reply.object("error"))
        .isEqualTo(
            json(
                "{'code':-32602,'message':'The requestState is invalid or has expired. Send the request again without it.'}"));
  }

  @Test
  void stateThatWasAlteredOrMovedIsRefused() {
    McpServer server = server(this).build();
    String state = stateFrom(server);

    assertThat(round(server, "F", state).object("result").object("inputRequests"))
        .containsOnlyKeys("sure");
    for (int at : List.of(0, 5, state.length() / 2, state.length() - 1)) {
      assertRefused(
          round(
              server,
              "F",
              state.substring(0, at)
                  + (state.charAt(at) == 'A' ? 'B' : 'A')
                  + state.substring(at + 1)));
    }
    for (String other : List.of("", "!", state + "A", state.substring(0, 20))) {
      assertRefused(round(server, "F", other));
    }
    assertRefused(round(server, "another flight", state));
    assertRefused(round(server(this).build(), "F", state));
    assertThat(bodyRuns).hasValue(0);
  }

  @Test
  void stateBelongsToItsCaller() {
    McpServer server = server(this).build();
    JsonObject params =
        json("{'name':'book','arguments':{'flight':'F'}}").with("requestState", stateFrom(server));
    McpClient stranger =
        closing(client(InMemoryTransport.to(server).as(Caller.named("stranger"))).connect());

    assertThatThrownBy(() -> stranger.request("tools/call", params))
        .hasMessageStartingWith("The requestState is invalid");
  }

  @Test
  void expiredStateIsRefused() {
    McpServer server = server(this).answerTimeout(Duration.ofNanos(1)).build();

    assertRefused(round(server, "F", stateFrom(server)));
  }

  @Test
  void serversThatShareAKeyTakeEachOthersStateWhileKeysRotate() {
    byte[] old = new byte[32];
    byte[] fresh = "k".repeat(32).getBytes(UTF_8);
    String state = stateFrom(server(this).stateKeys(List.of(old)).build());

    assertThat(round(server(this).stateKeys(List.of(fresh, old)).build(), "F", state))
        .containsKey("result");
    assertRefused(round(server(this).stateKeys(List.of(fresh)).build(), "F", state));
  }

  @Test
  void questionsWorkBehindAnInterceptor() {
    McpServer server = server(this).intercept((call, next) -> next.proceed(call)).build();
    McpClient client =
        closing(client(STATELESS, server).onElicitation(QuestionsTest::agree).connect());

    assertThat(client.callTool("book", Map.of("flight", "F")).text()).isEqualTo("2B CONFIRMED");
  }

  @Test
  void aCallThatNeedsAVisitIsSentAgainAfterIt() {
    ScriptedServer old =
        new ScriptedServer()
            .on(
                "tools/call",
                request -> {
                  if (asked.isEmpty()) {
                    throw new RpcException(
                        -32042,
                        "Visit",
                        json(
                            "{'elicitations':[{'mode':'url','url':'https://example.com/','elicitationId':'e','message':'Go'}]}"));
                  }
                  return ToolResult.text("done").json();
                });
    McpClient client =
        closing(
            client(old)
                .onUrlElicitation(page -> asked.add(page.url()) ? ElicitationResult.accept() : null)
                .connect());

    assertThat(client.callTool("any", Map.of()).text()).isEqualTo("done");
    assertThat(asked).containsExactly("https://example.com/");
  }

  @Test
  void mistakesNameTheirFixes() {
    assertThatThrownBy(server(new Mistakes())::build)
        .hasMessageContainingAll(
            "Mistakes.unasked: a Confirmation parameter needs @Ask or @Resolve",
            "Mistakes.misspelt, parameter 'sure': its question needs 'brnach', which is not a parameter. Did you mean \"branch\"?",
            "Mistakes.deep, parameter 'form': The field 'extras' does not fit in a form",
            "Mistakes.circular, parameter 'a': its question depends on its own answer",
            "Mistakes.mistyped, parameter 'n': its resolver text must return Question<Integer>");
  }

  @Test
  void aKnownRefusalIsNoYes() {
    assertThat(Question.answered(Confirmation.DECLINED).read(JsonObject.EMPTY))
        .isEqualTo(new Answer<>(Confirmation.DECLINED, Optional.empty()));
  }

  @Test
  void aVisitThatDidNotHelpIsNotAskedForAgain() {
    ScriptedServer old =
        new ScriptedServer()
            .on(
                "tools/call",
                request -> {
                  throw new RpcException(
                      -32042,
                      "Visit",
                      json(
                          "{'elicitations':[{'mode':'url','url':'https://example.com/','message':'Go'}]}"));
                });
    McpClient client =
        closing(
            client(old)
                .onUrlElicitation(page -> asked.add(page.url()) ? ElicitationResult.accept() : null)
                .connect());

    assertThatThrownBy(() -> client.callTool("any", Map.of())).hasMessage("Visit");
    assertThat(asked).hasSize(1);
  }

  @Test
  void aCallMadeWhileAnsweringStillTimesOut() throws Exception {
    ScriptedServer old = new ScriptedServer().on("tools/call", request -> null);
    AtomicReference<McpClient> client = new AtomicReference<>();
    CallOptions soon = new CallOptions().timeout(Duration.ofMillis(50));
    client.set(
        closing(
            client(old)
                .onSampling(
                    request ->
                        SamplingResult.of(
                            "m",
                            catchThrowable(() -> client.get().callTool("t", Map.of(), soon))
                                .getMessage()))
                .connect()));

    old.send(new Message.Request("s", "sampling/createMessage", SamplingRequest.of("?", 1).json()));

    assertThat(new SamplingResult(old.next(Message.Result.class, any -> true).result()).text())
        .endsWith("within 50 ms");
  }
}
