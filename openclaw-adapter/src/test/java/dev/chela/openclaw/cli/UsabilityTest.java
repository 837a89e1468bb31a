package dev.chela.openclaw.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.chela.cli.console.Console;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine;

/** What holds for every command. */
class UsabilityTest {
  private static final Pattern EXAMPLE =
      Pattern.compile("(?m)(?<=\\$\\()chela [^)]*|(?<=^  )(?:\\w+=\\S+ )*chela .*");

  private static final Pattern WORD = Pattern.compile("'[^']*'|\"[^\"]*\"|\\S+");

  static Stream<String> commands() {
    return namesUnder(parser());
  }

  @ParameterizedTest
  @MethodSource("commands")
  void helpHasExamplesThatParse(String command) {
    Screen help = Screen.of(false, Map.of(), arguments(command + " --help"));
    assertThat(help.exitCode()).isZero();
    assertThat(help.out()).containsPattern("\nExamples?:\n");
    List<String> examples =
        EXAMPLE
            .matcher(help.out().substring(help.out().indexOf("\nExample")))
            .results()
            .map(found -> found.group())
            .toList();
    assertThat(examples).isNotEmpty();
    for (String example : examples) {
      List<CommandLine> reached = parser().parseArgs(arguments(example)).asCommandLineList();
      assertThat(reached)
          .as(example)
          .extracting(level -> level.getCommandSpec().qualifiedName())
          .contains(command);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      chela lintt                     | Unknown command "lintt". Did you mean "lint"?
      chela mcp porbe                | Unknown command "porbe". Did you mean "probe"?
      chela doctor                   | Unknown command "doctor". Did you mean "chela mcp doctor"?
      chela mcp lint                 | Unknown command "lint". Did you mean "chela lint"?
      chela mcp ls                   | Unknown command "ls". Did you mean "list"?
      chela router rm a              | Unknown command "rm". Did you mean "remove"?
      chela lint a --jsno            | Unknown option --jsno. Did you mean "--json"?
      chela mcp configure --disabel  | Unknown option --disabel. Did you mean "--disable"?
      """)
  void aSlipGetsASuggestion(String line, String message) {
    assertThat(Screen.of(false, Map.of(), arguments(line)).err())
        .startsWith("chela: " + message + "\n");
  }

  @Test
  void helpIsACommandToo() {
    assertThat(Screen.of(false, Map.of(), "help", "mcp", "list"))
        .isEqualTo(Screen.of(false, Map.of(), "mcp", "list", "--help"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"--help", "nonsense"})
  void colourIsOnlyForATerminalThatWantsIt(String word) {
    Screen plain = Screen.of(false, Map.of(), word);
    assertThat(plain.toString()).doesNotContain("\033");
    assertThat(Screen.of(true, Map.of(), word).toString()).contains("\033[");
    assertThat(Screen.of(true, Map.of("NO_COLOR", "1"), word)).isEqualTo(plain);
    assertThat(Screen.of(true, Map.of("TERM", "dumb"), word)).isEqualTo(plain);
  }

  @Test
  void aStackTraceNeedsVerbose() {
    assertThat(Screen.of(false, Map.of(), "lint").err())
        .startsWith("chela: Name a server.")
        .doesNotContain("\tat ");
    assertThat(Screen.of(false, Map.of(), "lint", "--verbose").err()).contains("\tat ");
  }

  @Test
  void longWorkShowsALineThatTheResultErases() throws InterruptedException {
    CountDownLatch drawn = new CountDownLatch(1);
    ByteArrayOutputStream screen =
        new ByteArrayOutputStream() {
          @Override
          public void flush() {
            drawn.countDown();
          }
        };
    Console console =
        new Console(InputStream.nullInputStream(), screen, screen, true, false, Map.of());
    console.busy("Probing 3 servers");
    assertThat(drawn.await(1, TimeUnit.MINUTES)).isTrue();
    console.print("done");
    assertThat(screen.toString(UTF_8))
        .startsWith("\r\033[KProbing 3 servers...")
        .endsWith("\r\033[Kdone\n");
  }

  private static Stream<String> namesUnder(CommandLine command) {
    return Stream.concat(
        Stream.of(command.getCommandSpec().qualifiedName()),
        command.getSubcommands().values().stream().flatMap(UsabilityTest::namesUnder));
  }

  private static CommandLine parser() {
    OutputStream nowhere = OutputStream.nullOutputStream();
    return Chela.commands(
        new Console(InputStream.nullInputStream(), nowhere, nowhere, false, false, Map.of()));
  }

  private static String[] arguments(String line) {
    return WORD.matcher(line)
        .results()
        .map(word -> word.group().replaceAll("^['\"]|['\"]$", ""))
        .dropWhile(word -> !word.equals("chela"))
        .skip(1)
        .toArray(String[]::new);
  }
}
