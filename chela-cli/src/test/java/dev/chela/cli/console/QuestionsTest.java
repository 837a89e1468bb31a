package dev.chela.cli.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.chela.mcp.protocol.Elicitation;
import dev.chela.mcp.protocol.ElicitationResult;
import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.JsonObject;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PipedInputStream;
import java.io.PipedOutputStream;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What typed lines mean, for the forms and pages that any server may send. */
@Timeout(30)
class QuestionsTest {
  private final ByteArrayOutputStream screen = new ByteArrayOutputStream();

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      {"type":"integer","minimum":1,"maximum":9}  | /x/3.5/10/9      | 9             | Expected an integer, 1 to 9.
      {"type":"number","default":3.14}            | NaN/             | 3.14          | v (a number) [3.14]:
      {"type":"string","maxLength":2}             | abc/🦀🦀         | "🦀🦀"        | at most 2 characters
      {"type":"string","default":"a"}             | :none            | ""            | [a]:
      {"type":"string","format":"email"}          | a/a@b.c          | "a@b.c"       | Expected an email address.
      {"type":"string","format":"uri"}            | a b/b.c/urn:a    | "urn:a"       | Expected a URL
      {"type":"string","format":"date"}           | 2030-02-30/2030-02-03 | "2030-02-03" | Expected a date
      {"type":"string","format":"date-time"}      | 2030-01-01T09:30Z/2030-01-01T09:30:00Z | "2030-01-01T09:30:00Z" | Expected a time
      {"enum":["a","b"],"enumNames":["Ant","Bee"]} | 3/bee           | "b"           | 2) Bee
      {"oneOf":[{"const":"a","title":"Ant"}]}     | 1                | "a"           | 1) Ant
      {"enum":["2","1"]}                          | 1                | "1"           | - 2
      {"enum":["a","A"]}                          | A                | "A"           | one choice
      {"type":"array","items":{"enum":["a","b"]},"default":["a"]} | :none | []       | or :none) [a]:
      {"type":"array","maxItems":2,"items":{"anyOf":[{"const":"a"},{"const":"b"},{"const":"c"}]}} | 1,2,3/1,d/c, 1,1 | ["c","a"] | at most 2
      {"type":"boolean","default":true}           | sure/            | false         | v? [y/N]
      """)
  void aFieldIsAskedForUntilItFits(String field, String lines, String value, String shown) {
    ElicitationResult result = ask(form("v", field), lines.replace('/', '\n') + "\n");
    assertThat(result.content().get("v")).isEqualTo(Json.parse(value));
    assertThat(screen.toString(UTF_8)).contains(shown);
  }

  @ParameterizedTest
  @CsvSource({
    "y, accept",
    "YES, accept",
    "'', decline",
    "n, decline",
    ":decline, decline",
    ":cancel, cancel",
    "yep, cancel"
  })
  void onlyAYesConfirms(String line, String action) {
    for (JsonObject question :
        List.of(
            form("confirm", "{\"type\":\"boolean\",\"default\":true}"),
            JsonObject.of("message", "Sure?"))) {
      assertThat(ask(question, line + "\n").json()).containsEntry("action", action);
    }
  }

  @Test
  void severalAnswersCanBeRedoneOrWithheld() {
    JsonObject question =
        JsonObject.parse(
            "{\"requestedSchema\":{\"properties\":{\"a\":{},\"b\":{\"type\":\"boolean\"}}}}");
    assertThat(ask(question, "x\ny\nr\n\nmaybe\nn\n\n"))
        .isEqualTo(ElicitationResult.accept(Map.of("b", false)));
    assertThat(ask(question, "x\ny\nn\n")).isEqualTo(ElicitationResult.decline());
    assertThat(ask(question, "x\ny\n")).isEqualTo(ElicitationResult.cancel());
  }

  @ParameterizedTest
  @CsvSource({
    "https://bank.example@other.example/a, Host: other.example, accept",
    "https://other.example\\@bank.example/, Host: other.example, accept",
    "https://xn--bnk-qla.example/, may imitate another, accept",
    "file:///notes.txt, not an http or https address, decline"
  })
  void aPagesRealHostIsShown(String url, String shown, String action) {
    assertThat(ask(JsonObject.of("mode", "url", "url", url), "y\n\n").json())
        .containsEntry("action", action);
    assertThat(screen.toString(UTF_8)).contains("URL:  " + url + "\n", shown);
  }

  @Test
  void aWithdrawnQuestionStopsWaiting() throws IOException {
    try (PipedOutputStream keys = new PipedOutputStream()) {
      InputStream silent = new PipedInputStream(keys);
      Questions questions =
          new Questions(new Console(silent, screen, screen, true, true, Map.of()), "A.java");
      CompletableFuture<ElicitationResult> result = new CompletableFuture<>();
      Thread asking =
          new Thread(() -> result.complete(questions.ask(new Elicitation(JsonObject.EMPTY))));
      asking.start();
      while (!screen.toString(UTF_8).contains("[y/N]")) {
        Thread.onSpinWait();
      }
      asking.interrupt();
      assertThat(result.join()).isEqualTo(ElicitationResult.cancel());
      assertThat(screen.toString(UTF_8)).endsWith("[y/N] \nchela: The question was withdrawn.\n");
    }
  }

  @Property(seed = "1", tries = 100)
  void noTextOfAServersReachesTheTerminalAsAControl(@ForAll String any) {
    String text = any + "\033[2J\r\u009b";
    JsonObject field =
        JsonObject.of("title", text, "description", text, "default", text, "enum", List.of(text));
    ask(form("v", field.toString()).with("message", text), "?\n");
    ask(JsonObject.of("mode", "url", "url", "http://" + text), "");
    assertThat(screen.toString(UTF_8)).doesNotContainPattern("[\\p{Cc}&&[^\\n\\t]]");
  }

  private static JsonObject form(String name, String field) {
    return JsonObject.of(
        "requestedSchema",
        JsonObject.of(
            "properties", JsonObject.of(name, JsonObject.parse(field)), "required", List.of(name)));
  }

  private ElicitationResult ask(JsonObject question, String keys) {
    Console console =
        new Console(
            new ByteArrayInputStream(keys.getBytes(UTF_8)),
            OutputStream.nullOutputStream(),
            screen,
            true,
            true,
            Map.of());
    return new Questions(console, "A.java").ask(new Elicitation(question));
  }
}
