package dev.chela.registry;

import static org.assertj.core.api.Assertions.assertThat;

import dev.chela.mcp.protocol.JsonObject;
import dev.chela.testing.Program;
import dev.chela.testing.Program.Output;
import dev.chela.testing.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The same commands give the same answers and entries with {@code openclaw mcp} and with ours. */
class DifferentialIT {
  private static final String NAMED = Installs.script("named.cjs");
  private static final String SECRET = "hunter2-4711";
  private static final String COMMENT = "// Nothing here calls out.";

  /** The time of a probe, and the wording of a cause, in which we say more. */
  private static final List<String> UNCOMPARED = List.of("generatedAt", "message");

  private final SoftAssertions softly = new SoftAssertions();

  @TempDir Path home;
  private Program openClaw;
  private Program chela;

  private record Answers(JsonObject theirs, JsonObject ours) {}

  @AfterEach
  void reportEveryDifference() {
    softly.assertAll();
  }

  @Test
  void editsLeaveTheSameEntries() throws IOException {
    begin(JsonObject.EMPTY);
    String node = Programs.node().toString();

    edit(
        0,
        words(
            "add files --arg read --arg write --env MODE=a=b --timeout 1.1 --include write,read --parallel",
            "--command",
            node,
            "--arg",
            NAMED,
            "--no-probe"));
    edit(0, "add", "my srv", "--command", node, "--arg", NAMED, "--arg", "ping");
    edit(
        0,
        words(
            "add web --url http://127.0.0.1:1/mcp --transport streamable-http --header X-Team=blue --auth oauth --oauth-scope read --approval prompt --disabled"));
    edit(
        0,
        "set",
        "alias",
        """
        {"type": "http", "url": "http://127.0.0.1:1/", "ssl_verify": false, "description": "é"}""");
    edit(0, words("configure web --enable --clear-auth --connect-timeout 2 --exclude b,a"));
    edit(0, words("tools files --exclude z*,a,z*"));
    edit(1, "add", "files", "--command", node, "--no-probe");
    edit(1, "add", "dead", "--command", node, "--arg", home.resolve("missing.js").toString());
    edit(1, "set", "old", "{\"command\": \"x\", \"timeout\": 5}");
    edit(1, "tools", "files");
    edit(0, "unset", "my srv");
    edit(1, "unset", "my srv");

    Answers list = ask(0, "list");
    softly.assertThat(list.ours()).isEqualTo(list.theirs());
    softly.assertThat(list.ours().keySet()).containsExactly("files", "web", "alias");
    softly.assertThat(config("ours")).content().contains(COMMENT);
    openClaw("ours").with("config", "validate").succeed();
  }

  @Test
  void probesGiveTheSameToolNames() throws IOException {
    begin(
        JsonObject.of(
            "my srv",
            named("a-b", "A-B", "a.b", "a/b", "a_b", "9lives", "héllo😀", "twin", "twin"),
            "my.srv",
            named("resources_list").with("env", JsonObject.of("EXTRAS", 1)),
            "1st",
            named("get_a", "get_b", "Get_c", "put")
                .with(
                    "toolFilter",
                    JsonObject.of("include", List.of("get*"), "exclude", List.of("*_b"))),
            "s".repeat(40),
            named("t".repeat(70) + "1", "t".repeat(70) + "2"),
            "off",
            named("never").with("enabled", false)));

    assertThat(ask(0, "probe").ours().strings("tools"))
        .contains(
            "my-srv__A-B-2", "my-srv__h-llo--", "my-srv-2__resources_list-2", "mcp-1st__get_a");
    ask(0, "probe", "my.srv");
    ask(1, "probe", "off");
  }

  @Test
  void reportsAgreeOnWhatIsBroken() throws IOException {
    begin(
        JsonObject.of(
            "zeta",
                named("ping").with("supportsParallelToolCalls", true).with("cwd", home.toString()),
            "Alpha", JsonObject.of("url", "http://127.0.0.1:1/sse", "enabled", false),
            "empty", JsonObject.EMPTY,
            "lost", JsonObject.of("command", "no-such-command", "requestTimeoutMs", 500)));

    ask(0, "status");
    ask(1, "doctor");
    ask(0, "doctor", "zeta", "--probe");
    ask(1, "probe", "lost");
    ask(1, "show", "unknown");
  }

  @Test
  void onlyOpenClawShowsSecrets() throws IOException {
    JsonObject env = JsonObject.of("API_KEY", SECRET, "TOKEN", "${MY_TOKEN}", "MODE", "fast");
    begin(JsonObject.of("keyed", named("ping").with("env", env)));

    JsonObject theirs = JsonObject.parse(openClaw.with("show", "keyed", "--json").succeed());
    JsonObject ours = JsonObject.parse(chela.with("show", "keyed", "--json").succeed());

    assertThat(ours.without("env")).isEqualTo(theirs.without("env"));
    assertThat(theirs.object("env")).isEqualTo(env.with("TOKEN", SECRET));
    assertThat(ours.object("env")).isEqualTo(env.with("API_KEY", "***"));
  }

  /** Gives each side a config file of its own with these servers. */
  private void begin(JsonObject servers) throws IOException {
    for (String side : List.of("theirs", "ours")) {
      Files.createDirectories(home.resolve(side));
      Files.writeString(
          config(side),
          """
          {
            %s
            telemetry: {enabled: false},
            update: {checkOnStart: false, auto: {enabled: false}},
            discovery: {mdns: {mode: 'off'}},
            models: {catalogRefresh: {enabled: false}},
            logging: %s,
            mcp: {servers: %s},
          }
          """
              .formatted(COMMENT, JsonObject.of("file", home.resolve("log").toString()), servers));
    }
    openClaw = openClaw("theirs").env("MY_TOKEN", SECRET).with("mcp");
    chela =
        Installs.chela(home, home.resolve("ours"), config("ours"))
            .env("MY_TOKEN", SECRET)
            .with("mcp");
  }

  /** Plays a command that may write, and compares the entries that it leaves. */
  private void edit(int exitCode, String... command) throws IOException {
    play(exitCode, command);
    softly
        .assertThat(JsonObject.parse(chela.with("list", "--json").succeed()))
        .as("the entries after %s", List.of(command))
        .isEqualTo(
            JsonObject.parse(Files.readString(config("theirs"))).object("mcp").object("servers"));
  }

  /** Plays a command with {@code --json}. Our answer must hold all that OpenClaw's does. */
  private Answers ask(int exitCode, String... command) {
    List<JsonObject> json =
        play(
                exitCode,
                Stream.concat(Stream.of(command), Stream.of("--json")).toArray(String[]::new))
            .stream()
            .map(
                output ->
                    output.stdout().replace(config("theirs").toString(), config("ours").toString()))
            .map(JsonObject::parse)
            .toList();
    compare(String.join(" ", command) + ": $", json.get(0), json.get(1));
    return new Answers(json.get(0), json.get(1));
  }

  private List<Output> play(int exitCode, String... command) {
    CompletableFuture<Output> ours = CompletableFuture.supplyAsync(chela.with(command)::run);
    List<Output> outputs = List.of(openClaw.with(command).run(), ours.join());
    softly
        .assertThat(outputs.stream().map(Output::exitCode))
        .as("%s gave %s", List.of(command), outputs)
        .containsOnly(exitCode);
    return outputs;
  }

  private void compare(String path, Object theirs, Object ours) {
    if (theirs instanceof Map<?, ?> expected && ours instanceof Map<?, ?> actual) {
      expected.forEach(
          (key, value) -> {
            if (UNCOMPARED.contains(key)) {
              softly.assertThat(actual.get(key)).as(path + "." + key).isInstanceOf(String.class);
            } else {
              compare(path + "." + key, value, actual.get(key));
            }
          });
    } else if (theirs instanceof List<?> expected
        && ours instanceof List<?> actual
        && expected.size() == actual.size()) {
      for (int i = 0; i < expected.size(); i++) {
        compare(path + "[" + i + "]", expected.get(i), actual.get(i));
      }
    } else {
      softly.assertThat(ours).as(path).isEqualTo(theirs);
    }
  }

  private Program openClaw(String side) {
    return Installs.openClaw(home, home.resolve(side), config(side));
  }

  private Path config(String side) {
    return home.resolve(side).resolve("openclaw.json");
  }

  private static JsonObject named(String... tools) {
    return JsonObject.of(
        "command", Programs.node().toString(),
        "args", Stream.concat(Stream.of(NAMED), Stream.of(tools)).toList());
  }

  /** Splits a line at its spaces, and appends words that may hold some. */
  private static String[] words(String line, String... more) {
    return Stream.concat(Stream.of(line.split(" ")), Stream.of(more)).toArray(String[]::new);
  }
}
