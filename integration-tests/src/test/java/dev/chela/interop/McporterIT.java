package dev.chela.interop;

import static org.assertj.core.api.Assertions.assertThat;

import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.testing.Checkout;
import dev.chela.testing.Program;
import dev.chela.testing.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** mcporter's command line calls our server. Each command starts a server of its own. */
class McporterIT {
  @TempDir Path home;
  private Program mcporter;

  @BeforeEach
  void configure() throws IOException {
    List<String> server = Checkout.java(SampleServer.class);
    JsonObject entry =
        JsonObject.of(
            "command", server.get(0),
            "args", server.subList(1, server.size()),
            "lifecycle", "ephemeral");
    // Without the empty imports it would add the servers of every editor that it finds.
    JsonObject config =
        JsonObject.of("imports", List.of(), "mcpServers", JsonObject.of("sample", entry));
    Path file = Files.writeString(home.resolve("mcporter.json"), config.toString());
    mcporter = Programs.npm("mcporter", home).with("--config", file.toString());
  }

  @Test
  void listsSignaturesAndDescriptions() {
    assertThat(mcporter.with("list", "sample").succeed())
        .contains("Add two numbers and return the result.", "function add(a: number, b: number)");
  }

  @Test
  void printsText() {
    assertThat(call("sample.add", "a=2", "b=3").succeed()).isEqualTo("5\n");
  }

  @Test
  void printsStructuredOutput() {
    assertThat(JsonObject.parse(call("sample.locate", "name=pier", "--output", "json").succeed()))
        .containsEntry("name", "pier")
        .containsEntry("note", "busy");
    assertThat(Json.parse(call("sample.route", "stops=1", "--output", "json").succeed()))
        .hasToString("{\"result\":[{\"name\":\"stop\",\"position\":1,\"parts\":[]}]}");
  }

  @Test
  void savesAnImage(@TempDir Path images) throws IOException {
    call("sample.picture", "--save-images", images.toString()).succeed();
    try (Stream<Path> saved = Files.list(images)) {
      assertThat(saved.findFirst().orElseThrow())
          .hasExtension("png")
          .hasBinaryContent(SampleServer.PICTURE);
    }
  }

  @Test
  void getsTheResultOfAToolThatReportsProgress() {
    assertThat(call("sample.count", "to=3").succeed()).isEqualTo("counted\n");
  }

  @Test
  void printsAToolError() {
    Program.Output output = call("sample.refuse").run();
    assertThat(output.stdout()).isEqualTo("Not today.\n");
    assertThat(output.exitCode()).isEqualTo(1);
  }

  @Test
  void printsWhichArgumentIsWrong() {
    Program.Output output = call("sample.move", "steps=two").run();
    assertThat(output.stdout()).contains("steps", "expected an integer", "\"two\"");
    assertThat(output.exitCode()).isEqualTo(1);
  }

  private Program call(String... arguments) {
    return mcporter.with("call").with(arguments);
  }
}
