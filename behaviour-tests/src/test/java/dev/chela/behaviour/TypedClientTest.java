package dev.chela.behaviour;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.chela.mcp.client.CallOptions;
import dev.chela.mcp.client.McpClient;
import dev.chela.mcp.client.ToolCallException;
import dev.chela.mcp.client.ToolName;
import dev.chela.mcp.protocol.Content;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.McpException;
import dev.chela.mcp.protocol.ProgressUpdate;
import dev.chela.mcp.protocol.Revision;
import dev.chela.mcp.protocol.ToolResult;
import dev.chela.mcp.schema.BindingException;
import dev.chela.mcp.schema.DeclarationException;
import dev.chela.mcp.schema.Param;
import dev.chela.mcp.server.Progress;
import dev.chela.mcp.server.Tool;
import dev.chela.mcp.server.ToolException;
import dev.chela.testing.ScriptedServer;
import dev.chela.testing.rig.Rig;
import dev.chela.testing.rig.Wire;
import java.time.Year;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class TypedClientTest extends Rig {
  enum Colour {
    RED,
    BLUE
  }

  record Point(int x, int y) {}

  record Outcome(List<Integer> result) {}

  record Tree(String label, List<Tree> children) {}

  static class Tools {
    /** Adds. */
    @Tool
    public int add(int a, int b) {
      return a + b;
    }

    /** Repeats. */
    @Tool(name = "echo_text")
    public String echo(String text, @Param(defaultValue = "1") int times) {
      return text.repeat(times);
    }

    /** Tests. */
    @Tool(name = "is-even")
    public boolean even(long n) {
      return n % 2 == 0;
    }

    /** Swaps. */
    @Tool(name = "geo.flip")
    public Point flip(Point point) {
      return new Point(point.y, point.x);
    }

    /** Lists. */
    @Tool
    public List<Point> line(int length) {
      return IntStream.range(0, length).mapToObj(i -> new Point(i, i)).toList();
    }

    /** Finds. */
    @Tool
    public Optional<Outcome> maybe(boolean found) {
      return found ? Optional.of(outcome()) : Optional.empty();
    }

    /** Looks like a wrapper. */
    @Tool
    public Outcome outcome() {
      return new Outcome(List.of(1));
    }

    /** Looks like a wrapper. */
    @Tool
    public Map<String, Integer> counts() {
      return Map.of("result", 1);
    }

    /** Passes on. */
    @Tool
    public Optional<String> nickname(Optional<String> name) {
      return name;
    }

    /** Passes on. */
    @Tool
    public Colour colour(Colour colour) {
      return colour;
    }

    /** Passes on. */
    @Tool
    public Tree tree(Tree tree) {
      return tree;
    }

    /** Draws. */
    @Tool
    public List<Content> draw() {
      return List.of(Content.text("A dot"), Content.image(new byte[] {7}, "image/png"));
    }

    /** Explains. */
    @Tool
    public ToolResult explained() {
      return ToolResult.text("Here it is").withStructuredContent(JsonObject.of("x", 1, "y", 2));
    }

    /** Reports. */
    @Tool
    public void work(Progress progress) {
      progress.report(1, 2);
    }

    /** Fails. */
    @Tool
    public void fail() {
      throw new ToolException("No stock");
    }
  }

  interface Passing<T> {
    T tree(T tree);
  }

  interface Api extends Passing<Tree> {
    int add(int b, int a);

    String echoText(String text);

    @ToolName("echo_text")
    String twice(@Param(name = "text") String words, @Param(defaultValue = "2") Integer times);

    @ToolName("echo_text")
    Year year(String text);

    @ToolName("echo_text")
    int number(String text);

    boolean isEven(long n);

    @ToolName("geo.flip")
    Point flip(Point point);

    List<Point> line(int length);

    Optional<Outcome> maybe(boolean found);

    Outcome outcome();

    Map<String, Integer> counts();

    Optional<String> nickname(@Nullable String name);

    Colour colour(Colour colour);

    Content.Image draw();

    @ToolName("draw")
    List<Content> blocks();

    @ToolName("draw")
    Content onlyBlock();

    @ToolName("draw")
    ToolResult whole();

    Point explained();

    void work(CallOptions options);

    ToolResult fail();

    @Override
    String toString();

    default int sum(int... terms) {
      return IntStream.of(terms).reduce(0, this::add);
    }
  }

  public interface Shown {
    int add(int a, int b);

    default int twice(int n) {
      return add(n, n);
    }
  }

  @Wire.Every
  void everyKindOfResultIsReadAlike(Wire wire) {
    Api api = connect(wire, new Tools()).proxy(Api.class);
    Tree tree = new Tree("a", List.of(new Tree("b", List.of())));

    assertThat(api.add(2, 3)).isEqualTo(5);
    assertThat(api.echoText("\"null\"")).isEqualTo("\"null\"");
    assertThat(api.echoText("")).isEmpty();
    assertThat(api.twice("ab", null)).isEqualTo("abab");
    assertThat(api.year("2027")).isEqualTo(Year.of(2027));
    assertThat(api.isEven(4)).isTrue();
    assertThat(api.flip(new Point(1, 2))).isEqualTo(new Point(2, 1));
    assertThat(api.line(2)).containsExactly(new Point(0, 0), new Point(1, 1));
    assertThat(api.line(0)).isEmpty();
    assertThat(api.maybe(true)).contains(new Outcome(List.of(1)));
    assertThat(api.maybe(false)).isEmpty();
    assertThat(api.outcome()).isEqualTo(new Outcome(List.of(1)));
    assertThat(api.counts()).isEqualTo(Map.of("result", 1));
    assertThat(api.nickname("null")).contains("null");
    assertThat(api.nickname(null)).isEmpty();
    assertThat(api.colour(Colour.BLUE)).isEqualTo(Colour.BLUE);
    assertThat(api.tree(tree)).isEqualTo(tree);
    assertThat(api.draw().data()).containsExactly(7);
    assertThat(api.blocks()).hasSize(2).isEqualTo(api.whole().content());
    assertThat(api.explained()).isEqualTo(new Point(1, 2));
  }

  @Wire.Every
  void failuresAreExceptions(Wire wire) {
    Api api = connect(wire, new Tools()).proxy(Api.class);

    assertThatExceptionOfType(ToolCallException.class)
        .isThrownBy(api::fail)
        .withMessage("Tool \"fail\" failed: No stock")
        .satisfies(e -> assertThat(e.result().text()).isEqualTo("No stock"));
    assertThatThrownBy(() -> api.number("many"))
        .isInstanceOf(McpException.class)
        .hasMessageStartingWith("Tool \"echo_text\" ran, but its result does not fit Api.number.")
        .hasMessageEndingWith("expected an integer but got \"many\".");
    assertThatThrownBy(api::onlyBlock)
        .hasMessageEndingWith("Expected one Content block but got [text, image].");
    assertThatThrownBy(() -> api.echoText(null)).isInstanceOf(BindingException.class);
  }

  @Wire.Every
  void optionsArePassedOnAndOtherMethodsStayLocal(Wire wire) {
    McpClient client = connect(wire, new Tools());
    Api api = client.proxy(Api.class);
    List<ProgressUpdate> updates = new ArrayList<>();
    api.work(new CallOptions().onProgress(updates::add));

    assertThat(updates).hasSize(1);
    assertThat(api.sum(1, 2, 3)).isEqualTo(6);
    assertThat(client.proxy(Shown.class).twice(4)).isEqualTo(8);
    assertThat(api.toString()).isEqualTo("MCP client for " + Api.class.getName());
    assertThat(new HashSet<>(List.of(api, api, client.proxy(Api.class)))).hasSize(2);
  }

  record Misspelt(int x, int yy) {}

  interface Wrong {
    int ad(int a, int b);

    int add(String a, int c);

    String echoText(Optional<String> text);

    @ToolName("geo.flip")
    Misspelt flip(Misspelt point);

    List<String> line(int length);
  }

  @Wire.Every
  void mismatchesAreReportedTogether(Wire wire) {
    McpClient client = connect(wire, new Tools());
    String all =
        """
        Wrong does not fit the server's tools:
        Wrong.ad: the server has no tool named "ad". Did you mean "add"?
        Wrong.add: argument $.a is declared as string, but the tool takes integer.
        Wrong.add: argument $.b is required by the tool, but is not declared.
        Wrong.add: argument $.c is not known to the tool.
        Wrong.echoText: argument $.text is required by the tool, but is declared optional.
        Wrong.flip: argument $.point.y is required by the tool, but is not declared.
        Wrong.flip: argument $.point.yy is not known to the tool. Did you mean "y"?
        Wrong.flip: result $.yy is not known to the tool. Did you mean "y"?
        Wrong.line: result $[*] is declared as string, but the tool gives object.\
        """;

    assertThatThrownBy(() -> client.proxy(Wrong.class))
        .isInstanceOf(DeclarationException.class)
        .hasMessage(wire.since(Revision.V2025_06_18) ? all : all.replaceAll("\n.*: result .*", ""));
  }

  interface Foreign {
    List<String> findAll(int limit, @Nullable String tag, Point near);
  }

  @Test
  void otherServersSchemasAreJudgedOnlyWhereTheyArePlain() {
    String tool =
        """
        {'name':'find_all','inputSchema':{'type':'object','additionalProperties':true,
         'definitions':{'Loop':{'$ref':'#/definitions/Loop'}},
         'properties':{'limit':{'type':['number','null']},'near':{'$ref':'#/definitions/Loop'}}}}
        """;
    ScriptedServer server =
        new ScriptedServer()
            .on("tools/list", "{'tools':[" + tool + "]}")
            .on("tools/call", "{'content':[],'structuredContent':{'result':['a']}}");
    McpClient client = closing(client(server).connect());

    assertThat(client.proxy(Foreign.class).findAll(1, "t", new Point(0, 0))).containsExactly("a");

    server.on(
        "tools/list", "{'tools':[" + tool + "," + tool.replace("find_all", "find-all") + "]}");
    assertThatThrownBy(() -> client.proxy(Foreign.class))
        .hasMessageEndingWith(
            "it could mean any of [\"find-all\",\"find_all\"]. Choose one with @ToolName.");
    assertThatThrownBy(() -> client.proxy(String.class))
        .hasMessageStartingWith("java.lang.String is not an interface.");
  }
}
