package dev.chela.cli.commands;

import static org.assertj.core.api.Assertions.assertThat;

import dev.chela.mcp.protocol.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LintCommandTest {
  @TempDir Path folder;

  @Test
  void anErrorNamesTheHostAndTheFixAndExitsWithOne() throws IOException {
    assertThat(
            lint(
                "@Tool(name = \"notes.count\", description = \"Says how many there are.\")",
                "--timeout=60"))
        .isEqualTo(
            new Screen(
                1,
                """
            error: notes.count [tool-name]
              OpenAI's API refuses this name, unless the host rewrites it.
              Fix: Use 1 to 64 of a-z, A-Z, 0-9, _ and -.

            Approximate tokens
                 35  notes.count

            1 tool, about 35 tokens: 1 error, 0 warnings.
            """,
                ""));
  }

  @Test
  void warningsAloneExitWithZero() throws IOException {
    Screen screen = lint("@Tool(description = \"Counts.\")", "--json");
    JsonObject report = JsonObject.parse(screen.out());
    assertThat(screen.exitCode()).isZero();
    assertThat(report)
        .containsOnlyKeys("ok", "findings", "tools", "tokens")
        .containsEntry("ok", true);
    assertThat(report.objects("findings", finding -> finding.string("problem", "")))
        .containsExactly("Its description, \"Counts.\", says no more than its name.");
  }

  private Screen lint(String annotation, String option) throws IOException {
    Path file =
        Files.writeString(
            folder.resolve("Notes.java"),
            "import dev.chela.mcp.server.Tool; class Notes { "
                + annotation
                + " int count() { return 0; } }");
    return Screen.of(Map.of("CHELA_CACHE", folder.toString()), "lint", file.toString(), option);
  }
}
