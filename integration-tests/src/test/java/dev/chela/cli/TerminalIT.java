package dev.chela.cli;

import static dev.chela.cli.Commands.command;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.chela.testing.Checkout;
import dev.chela.testing.Program;
import dev.chela.testing.Program.Output;
import dev.chela.testing.Programs;
import java.io.IOException;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A person answers a server's questions, on a real pseudo-terminal. */
@Timeout(120)
class TerminalIT {
  private static final Path CHELA = Checkout.ROOT.resolve("chela");
  private static final String NEEDS_TERMINAL =
      "chela: The tool has a question for you. Run this in a terminal";

  @TempDir static Path folder;

  private final StringBuilder screen = new StringBuilder();
  private Process terminal;
  private Reader display;

  @BeforeAll
  static void writeServer() throws IOException {
    Files.copy(
        Checkout.ROOT.resolve("examples/src/main/java/dev/chela/examples/Notes.java"),
        folder.resolve("Notes.java"));
    Files.writeString(
        folder.resolve("Trips.java"),
        """
        import dev.chela.mcp.protocol.*;
        import dev.chela.mcp.schema.Param;
        import dev.chela.mcp.server.*;
        import java.util.*;

        class Trips {
          enum Meal { FISH, RICE, SOUP }

          record Who(String name, @Param(defaultValue = "30") int age, Optional<String> note, List<Meal> meals) {}

          /** Books. */
          @Tool
          String book(@Ask("Who\\033[2J?") Answer<Who> who, @Resolve("page") Confirmation paid) {
            return who.value().map(Who::toString).orElse(who.outcome().name()) + " " + paid;
          }

          Question<Confirmation> page() {
            return Question.url("Pay", java.net.URI.create("http://127.0.0.1/pay?a=1"));
          }

          /** Logs. */
          @Tool
          String chatter(RequestContext context) {
            context.log(LogLevel.DEBUG, "a \\033[31mdetail");
            return "done";
          }

          public static void main(String[] args) {
            McpServer.builder("trips", "1")
                .revisions(Revision.valueOf(System.getenv().getOrDefault("REVISION", "V2026_07_28")))
                .add(new Trips()).build().run(args);
          }
        }
        """);
  }

  @AfterEach
  void closeTerminal() {
    if (terminal != null) {
      terminal.descendants().forEach(ProcessHandle::destroy);
      terminal.destroy();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"V2025_11_25", "V2026_07_28"})
  void aFormAndAPageAreAnsweredWhileTheResultGoesToAFile(String revision) throws Exception {
    open("REVISION=" + revision + " \"$CHELA\" call Trips.java book >result");
    // With a session, the two questions arrive at once and in either order.
    for (int question = 0; question < 2; question++) {
      await("Trips.java (trips) asks:\r\n  ");
      if (display.read() == 'W') {
        answer("name (text): ", "Zoë\n");
        answer("[30]: ", "old\n");
        answer("Expected an integer.", "\n");
        answer("note (text, optional): ", "\n");
        answer("3) SOUP", "1, soup\n");
        answer("[Y/n/redo] ", "\n");
      } else {
        answer(
            "URL:  http://127.0.0.1/pay?a=1\r\nHost: 127.0.0.1\r\nWill you visit it? [y/N] ",
            "y\n");
        answer("when you are done: ", "\n");
      }
    }
    assertThat(terminal.waitFor()).isZero();
    assertThat(screen).contains("ho\\u001b[2J?").doesNotContain("\033[2J");
    assertThat(Files.readString(folder.resolve("result")))
        .isEqualTo("Who[name=Zoë, age=30, note=Optional.empty, meals=[FISH, SOUP]] CONFIRMED\n");
  }

  @Test
  void endOfInputCancelsOneQuestionAndTheNextCanBeDeclined() throws Exception {
    open("\"$CHELA\" call Trips.java book");
    answer("name (text): ", "\004");
    answer("[y/N] ", ":decline\n");
    await("CANCELLED DECLINED");
    assertThat(terminal.waitFor()).isZero();
  }

  @ParameterizedTest
  @CsvSource({"y, Deleted welcome.", "'', Kept welcome"})
  void onlyAYesDeletes(String typed, String result) throws Exception {
    open("\"$CHELA\" call Notes.java delete name=welcome");
    answer(
        "Notes.java (notes) asks:\r\n  Delete welcome (33 characters)?\r\nConfirm? [y/N] ",
        typed + "\n");
    await(result);
    assertThat(terminal.waitFor()).isZero();
  }

  @Test
  void pipedInputIsNoAnswer() throws Exception {
    open("echo y | \"$CHELA\" call Notes.java delete name=welcome");
    await(NEEDS_TERMINAL);
    assertThat(terminal.waitFor()).isEqualTo(2);
  }

  @Test
  void anOlderServersRefusalAlsoSaysToUseATerminal() {
    Output output =
        command(folder, CHELA, "call", "Trips.java", "book").env("REVISION", "V2025_11_25").run();
    assertThat(output.exitCode()).isEqualTo(1);
    assertThat(output.stderr()).contains(NEEDS_TERMINAL);
  }

  @ParameterizedTest
  @ValueSource(strings = {"V2025_11_25", "V2026_07_28"})
  void logMessagesShowWhenVerbose(String revision) {
    Program call =
        command(folder, CHELA, "call", "Trips.java", "chatter").env("REVISION", revision);
    assertThat(call.with("--verbose").run())
        .isEqualTo(new Output(0, "done\n", "[debug chatter] a \\u001b[31mdetail\n"));
    assertThat(call.run()).isEqualTo(new Output(0, "done\n", ""));
  }

  private void open(String line) throws IOException {
    terminal =
        Commands.start(
            command(folder, Programs.pseudoTerminal(), "-qec", line, "/dev/null")
                .env("CHELA", CHELA.toString()));
    display = terminal.inputReader(UTF_8);
  }

  private void answer(String prompt, String keys) throws IOException {
    await(prompt);
    terminal.getOutputStream().write(keys.getBytes(UTF_8));
    terminal.getOutputStream().flush();
  }

  private void await(String text) throws IOException {
    // A test's timeout cannot interrupt a read, but the end of the terminal does.
    CompletableFuture<Void> shown = new CompletableFuture<>();
    Future<?> unused =
        shown
            .orTimeout(90, TimeUnit.SECONDS)
            .exceptionally(
                late -> {
                  closeTerminal();
                  return null;
                });
    for (int from = screen.length(); screen.indexOf(text, from) < 0; ) {
      int next = display.read();
      assertThat(next).as("waiting for %s on this screen:%n%s", text, screen).isNotNegative();
      screen.append((char) next);
    }
    shown.complete(null);
  }
}
