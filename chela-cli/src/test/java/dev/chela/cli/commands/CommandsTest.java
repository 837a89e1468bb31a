package dev.chela.cli.commands;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.chela.cli.console.Console;
import dev.chela.mcp.http.McpHttpServer;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.ToolDefinition;
import dev.chela.mcp.protocol.ToolResult;
import dev.chela.mcp.server.McpServer;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs the commands in this JVM, on servers in JVMs of their own. */
class CommandsTest {
  @TempDir static Path folder;
  private static String server;

  private record Outcome(int exitCode, String out, String err) {}

  @BeforeAll
  static void writeServer() throws IOException {
    server =
        source(
            "my tools.java",
            """
            package some.where;

            import dev.chela.mcp.server.*;
            import java.util.Optional;

            class Base {
              /**
               * Répète.
               *
               * @param text what to say
               */
              @Tool
              String echo(String text, Optional<Integer> times) {
                return text.repeat(times.orElse(1));
              }
            }

            public class Words extends Base {
              /** Fails. */
              @Tool
              void crash() {
                throw new IllegalStateException("the disk is full");
              }
            }

            class Trying {
              static {
                System.out.println("loaded");
              }

              @Tool(description = "Never\\033[2J\\nends.")
              void tryIt(Progress progress) {
                progress.report(1, 4, "on \\033[31mit");
                throw new ToolException("Gave up.");
              }
            }
            """);
  }

  @Test
  void assignmentsAreTypedByTheSchemaAndWinOverJson() {
    Outcome outcome =
        chela(
            "call",
            server,
            "echo",
            "text=1234567890.123456",
            "--args",
            "{\"text\":\"no\",\"times\":2}");
    assertThat(outcome)
        .isEqualTo(new Outcome(0, "1234567890.1234561234567890.123456\n", "loaded\n"));
  }

  @Test
  void aFailedToolExitsWithOneAndItsLogIsVisible() {
    Outcome outcome = chela("call", server, "crash", "--json");
    ToolResult result = new ToolResult(JsonObject.parse(outcome.out));
    assertThat(outcome.exitCode).isEqualTo(1);
    assertThat(result.isError()).isTrue();
    String reference = result.text().replaceFirst(".*(reference \\w+).*", "$1");
    assertThat(outcome.err).contains("(" + reference + ")", "the disk is full");
  }

  @Test
  void aResultThatBreaksItsSchemaIsPrintedAndReported() {
    McpServer careless =
        McpServer.builder("careless", "1")
            .intercept(
                (call, next) ->
                    switch (call.method()) {
                      case "tools/list" ->
                          JsonObject.of(
                              "tools",
                              List.of(
                                  ToolDefinition.of("count", "Counts.")
                                      .withOutputSchema(JsonObject.of("type", "object"))));
                      case "tools/call" -> ToolResult.text("three").json();
                      default -> next.proceed(call);
                    })
            .build();
    try (McpHttpServer http = McpHttpServer.builder().port(0).serve("/mcp", careless).start()) {
      Outcome outcome = chela("call", http.uri("/mcp") + "?tools=a|b", "count");

      assertThat(outcome.exitCode).isEqualTo(2);
      assertThat(outcome.out).isEqualTo("three\n");
      assertThat(outcome.err).endsWith("output schema. It has no structured content.\n");
    }
  }

  @Test
  void progressShowsOnlyOnATerminal() {
    assertThat(chela("call", server, "tryIt")).isEqualTo(new Outcome(1, "", "loaded\nGave up.\n"));
    assertThat(chela(true, "call", server, "tryIt").err)
        .contains("\r\033[K25% on \\u001b[31mit\r\033[K")
        .endsWith("Gave up.\n");
  }

  @Test
  void anUnknownToolGetsASuggestionAndTheList() {
    assertThat(chela("call", server, "ecko"))
        .isEqualTo(
            new Outcome(
                2,
                "",
                "loaded\nchela: Unknown tool \"ecko\". Did you mean \"echo\"?\nThe server has crash, echo, tryIt.\n"));
  }

  @Test
  void inspectPrintsATableThatNoServerCanDrawOn() {
    assertThat(chela("inspect", server).out)
        .isEqualTo(
            """
            my tools 1.0 (MCP 2026-07-28)

            Tools (3)
              crash  Fails.

              echo  Répète.
                text   string             what to say
                times  integer, optional

              tryIt  Never\\u001b[2J
                     ends.
            """);
  }

  @Test
  void inspectShowsEnoughToMakeACall() throws IOException {
    String file =
        source(
            "Plans.java",
            """
            import dev.chela.mcp.schema.Param;
            import dev.chela.mcp.server.*;
            import java.time.LocalDate;
            import java.util.*;

            class Plans {
              enum Size { S, L }

              /** @param due the last day */
              record Task(LocalDate due, Set<Size> sizes, List<Task> parts) {}

              record Receipt(Map<String, Boolean> done) {}

              @Tool(title = "Planner", description = "Plans.\\n- fast\\n- well", readOnly = true, openWorld = false)
              Receipt plan(Task task, @Param(defaultValue = "3") int tries) { return null; }
            }
            """);
    assertThat(chela("inspect", file).out)
        .endsWith(
            """
              plan  Planner [read-only, closed world]
                    Plans.
                    - fast
                    - well
                task       object
                  due      string (date)                the last day
                  sizes    array of ("S" or "L")
                  parts    array of object (recursive)
                tries      integer, default 3
                -> result  object
                  done     map of boolean, optional
            """);
  }

  @Test
  void valuesWithNoKeysGetTheToolsParameters() {
    assertThat(chela("call", server, "echo", "2", "3").err)
        .endsWith(
            "chela: Expected key=value but got \"2\".\nThe tool takes text=<string> [times=<integer>].\n");
    assertThat(chela("call", server, "echo", "text=two", "words").err)
        .contains("but got \"words\". Quote a value that has spaces.\n");
  }

  @Test
  void aClassInANeighbouringFileIsExplained() throws IOException {
    source("Helper.java", "class Helper { static int one() { return 1; } }");
    assertThat(chela("inspect", source("Uses.java", "class Uses { int a = Helper.one(); }")).err)
        .endsWith(
            "1 error\nOnly Uses.java is compiled. If a missing class is in another file, move it into this one, or compile it and give its folder or jar with --classpath.\n");
    assertThat(chela("inspect", source("Typo.java", "class Typo { int a = b; }")).err)
        .endsWith("1 error\n");
  }

  @Test
  void inspectPrintsTheFourListsAsJson() {
    JsonObject lists = JsonObject.parse(chela("inspect", "--json", server).out);
    assertThat(lists.keySet())
        .containsExactly("tools", "resources", "resourceTemplates", "prompts");
    assertThat(lists.objects("tools", tool -> tool.string("name")))
        .containsExactly("crash", "echo", "tryIt");
  }

  @Test
  void whatADyingServerPrintedAppearsOnce() throws IOException {
    String file =
        source(
            "Dies.java",
            """
            class Dies {
              public static void main(String[] args) {
                System.out.println("starting");
                throw new IllegalStateException("no database");
              }
            }
            """);
    assertThat(chela("inspect", file))
        .isEqualTo(
            new Outcome(
                2,
                "",
                """
                starting
                Dies.java:4: failed to start: java.lang.IllegalStateException: no database
                chela: %s exited with code 2
                """
                    .formatted(file)));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          class A {}                                            | A.java has nothing to serve. Give a top-level class a @Tool, @Resource or @Prompt method, or a main method.
          class A { A(int a) {} /** Does. */ @Tool void a() {} } | A.java: A has no constructor without parameters. Add one, or a static main method that builds the server.
          class A { public static void main(String[] a) { dev.chela.mcp.server.McpServer.builder("a", "1").build(); } } | A.java: main has returned, so nothing is being served. End it with .build().run(args), or remove it.
          class B { public static void main(String[] a) {} } class A { void main() { System.out.println("mine"); System.exit(0); } } | mine
          """)
  void howAFileStartsIsDecidedOrExplained(String text, String firstLine) throws IOException {
    Outcome outcome =
        chela("inspect", source("A.java", "import dev.chela.mcp.server.Tool; " + text));
    assertThat(outcome.err).startsWith(firstLine + "\nchela: ");
    assertThat(outcome.exitCode).isEqualTo(2);
  }

  @Test
  void aCommandsLogIsQuotedWhenItDiesAndPassedOnWhenVerbose() {
    String command = "sh -c 'printf \"%s\\n\" $((6*7)) >&2; exit 3'";
    assertThat(chela("inspect", "--stdio", command).err)
        .endsWith("exited with code 3. Its last output was:\n  42\n");
    assertThat(chela("-v", "inspect", "--stdio", command).err)
        .startsWith("42\nchela: ")
        .doesNotContain("last output")
        .contains("\tat ");
  }

  @Test
  void aSilentServerRunsIntoTheTimeout() {
    assertThat(chela("inspect", "--stdio", "sh -c 'cat >/dev/null; :'", "--timeout", "100ms").err)
        .endsWith("answer within 100 ms (--timeout allows more time)\n");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          cal                         | Unknown command "cal". Did you mean "call"?
          call --jsn=secret           | Unknown option --jsn. Did you mean "--json"?
          call                        | Name a server. TARGET is a saved server's name, a URL, a .java file, a .jar file, or --stdio 'COMMAND ARGS'.
          call @pom.xml add           | Unknown target "@pom.xml". TARGET is a saved server's name, a URL, a .java file, a .jar file, or --stdio 'COMMAND ARGS'.
          call Missing.java add       | Cannot read Missing.java: no such file
          call missing.jar add        | Cannot read missing.jar: no such file
          call A.java add --dryRun    | Unknown option --dryRun. Write a tool's argument as dryRun=true.
          call A.java add --dry a=1   | Unknown option --dry. Write a tool's argument as dry=true.
          call A.java add --limit 5   | Unknown option --limit. Write a tool's argument as limit=VALUE.
          call A.java add --key=abc   | Unknown option --key. Write a tool's argument as key=VALUE.
          call A.java add {}          | Expected key=value but got "{}". Put --args before JSON or @file.
          call A.java add --timeout 0 | --timeout takes a positive time, such as 30, 500ms or 2m, but got "0"
          inspect A.java B.java       | inspect takes one target. TARGET is a saved server's name, a URL, a .java file, a .jar file, or --stdio 'COMMAND ARGS'.
          inspect --stdio cat -cp .   | --classpath is for a .java or .jar target, not for --stdio
          run                         | Missing required parameter: 'FILE.java'
          run a.py                    | run takes a .java file, but got "a.py"
          run http://127.0.0.1/mcp -H a:b | run serves a .java file. To serve a server at a URL, with or without --header, use chela proxy; to try it, chela call or chela inspect.
          inspect A.java --header a:b | --header is for a target that is a URL
          inspect --stdio cat -H a=b  | --header is for a target that is a URL
          inspect http://127.0.0.1 -cp . | --classpath is for a .java or .jar target, not for a URL
          inspect http://127.0.0.1^/secret | The URL is not valid: Illegal character in authority
          inspect ws://127.0.0.1/mcp  | Expected an http or https URL, but got "ws://127.0.0.1/mcp"
          call A.java -H secret       | --header takes 'Name: value'
          call A.java -H Key: secret  | The Key header has no value. Put the whole header in quotes, and check that any variable in it is set.
          call A.java -H Key:Bearer secret | The Key header has no value. Put the whole header in quotes, and check that any variable in it is set.
          call A.java -H a:1 -H A=2   | The A header is given twice. Join its values with a comma.
          call --timeout --header=a:secret | Expected parameter for option '--timeout' but found '--header'
          classpath x                 | Unexpected argument "x".
          """)
  void aMistakeExitsWithTwoAndNoStackTrace(String line, String message) {
    Outcome outcome = chela(line.split(" ", -1));
    assertThat(outcome.err).startsWith("chela: " + message + "\n").doesNotContain("\tat ");
    assertThat(outcome.out).isEmpty();
    assertThat(outcome.exitCode).isEqualTo(2);
  }

  @ParameterizedTest
  @ValueSource(strings = {"call", "inspect", "run", "classpath"})
  void everyCommandIsListedAndHasAnExample(String command) {
    assertThat(chela("--help").out).contains("\n  " + command + " ");
    Outcome help = chela(command, "--help");
    assertThat(help.exitCode).isZero();
    assertThat(help.out).containsPattern("Examples?:\n.*chela " + command);
  }

  private static String source(String name, String text) throws IOException {
    return Files.writeString(folder.resolve(name), text).toString();
  }

  private static Outcome chela(String... args) {
    return chela(false, args);
  }

  private static Outcome chela(boolean terminal, String... args) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    Console console =
        new Console(
            InputStream.nullInputStream(),
            out,
            err,
            terminal,
            false,
            Map.of("CHELA_CACHE", folder.toString()));
    return new Outcome(
        new Cli(console, new PlainHost()).execute(args), out.toString(UTF_8), err.toString(UTF_8));
  }
}
