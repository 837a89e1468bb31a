package dev.chela.interop;

import dev.chela.mcp.protocol.LogLevel;
import dev.chela.mcp.protocol.PromptDefinition;
import dev.chela.mcp.protocol.PromptMessage;
import dev.chela.mcp.protocol.Root;
import dev.chela.mcp.protocol.SamplingResult;
import dev.chela.mcp.server.Ask;
import dev.chela.mcp.server.Complete;
import dev.chela.mcp.server.Confirmation;
import dev.chela.mcp.server.McpServer;
import dev.chela.mcp.server.Prompt;
import dev.chela.mcp.server.Question;
import dev.chela.mcp.server.RequestContext;
import dev.chela.mcp.server.Resolve;
import dev.chela.mcp.server.Resource;
import dev.chela.mcp.server.Tool;
import java.net.URI;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/** A server with everything beyond plain tools, for outside clients to use. */
final class FeatureServer {
  enum Cabin {
    ECONOMY,
    FIRST
  }

  record Traveller(String name, Cabin cabin) {}

  private final McpServer server = McpServer.builder("features", "1").pageSize(1).build();
  private final AtomicInteger bookings = new AtomicInteger();
  private volatile String news = "calm";

  @Resource("air://news")
  String news() {
    return news;
  }

  @Resource(value = "air://logo", mimeType = "image/png")
  byte[] logo() {
    return new byte[] {0, 127, -1};
  }

  @Resource("air://city/{city}")
  String city(@Complete("cities") String city) {
    return "About " + city;
  }

  @Prompt
  List<PromptMessage> trip(@Complete("cities") String city, int days) {
    return List.of(
        PromptMessage.user(days + " days in " + city), PromptMessage.assistant("Gladly"));
  }

  List<String> cities(String typed) {
    return Stream.of("Lima", "Osaka", "Oslo").filter(city -> city.startsWith(typed)).toList();
  }

  /** Logs at two levels. */
  @Tool
  String chatter(RequestContext context) {
    context.log(LogLevel.INFO, "boarding");
    context.log(LogLevel.ERROR, "delayed");
    return "logged";
  }

  /** Asks one question, and then another that depends on the answer. */
  @Tool
  String book(
      String flight, @Ask("Who is on {flight}?") Traveller who, @Resolve("seats") String seat) {
    return "booking " + bookings.incrementAndGet() + ": " + who.name() + " in " + seat;
  }

  Question<String> seats(Traveller who) {
    return Question.choice(
        "Seat for " + who.name() + "?",
        who.cabin() == Cabin.FIRST ? List.of("1A", "1B") : List.of("30A", "30B"));
  }

  /** Sends the user to a page. */
  @Tool
  String signIn(@Resolve("page") Confirmation visited) {
    return visited.name();
  }

  Question<Confirmation> page() {
    return Question.url("Sign in", URI.create("http://127.0.0.1/sign-in"));
  }

  /** Asks the host's model, and for its roots. */
  @Tool
  String summarise(
      String text, @Ask("Summarise {text}") SamplingResult summary, @Ask List<Root> roots) {
    return summary.text() + " for " + roots.get(0).uri();
  }

  /** Changes a resource and every list. */
  @Tool
  String change() {
    news = "storm";
    server.resourceUpdated("air://news");
    server.removeTool("chatter");
    server.removeResource("air://logo");
    server.addPrompt(
        PromptDefinition.of("rebook", "Rebooks."), (arguments, context) -> "Rebook me");
    return "changed";
  }

  public static void main(String[] args) {
    FeatureServer features = new FeatureServer();
    features.server.add(features);
    features.server.run(args);
  }
}
