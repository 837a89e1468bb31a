package dev.chela.cli.commands;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.chela.cli.console.Console;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class InitCommandTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({
    "weather, weather, weather, WeatherTools",
    "myTools, my-tools, mytools, MyTools",
    "R&D notes_v2.1, r-d-notes-v2-1, rdnotesv21, RDNotesV21Tools",
    "3d-print, 3d-print, my3dprint, My3dPrintTools",
    "class, class, myclass, ClassTools",
    "null, null, mynull, NullTools",
    "McpServer, mcp-server, mcpserver, McpServerTools",
    "+++, server, server, ServerTools"
  })
  void anyNameGivesValidOnes(String name, String artifact, String pack, String type) {
    Path project = folder.resolve("new").resolve(name);
    assertThat(chela(0, "init", project.toString()))
        .contains("  chela mcp add %1$s target/%1$s.jar\n".formatted(artifact))
        .contains("run this in Chela's checkout before those steps: mvn install -DskipTests");
    String path = "/java/com/example/" + pack + "/" + type;
    assertThat(project.resolve("pom.xml"))
        .content()
        .contains("<artifactId>" + artifact + "<", "<mainClass>com.example." + pack + "." + type)
        .doesNotContain("{{", "<repositories>");
    assertThat(project.resolve("src/main" + path + ".java"))
        .content()
        .contains("package com.example." + pack + ";", "public class " + type + " {");
    assertThat(project.resolve("src/test" + path + "Test.java")).isNotEmptyFile();
    assertThat(project.resolve(".gitignore")).content().startsWith("target/");
  }

  @Test
  void anEmptyFolderIsFilledButOnlyOnce() throws IOException {
    chela(0, "init", folder.toString());
    Path pom = Files.writeString(folder.resolve("pom.xml"), "mine");
    assertThat(chela(2, "init", folder.toString()))
        .isEqualTo("chela: " + folder + " is not empty. Name a new or empty folder.\n");
    assertThat(chela(2, "init", pom.toString()))
        .isEqualTo("chela: " + pom + " is a file. Name a new or empty folder.\n");
    assertThat(chela(2, "init", pom.resolve("inner").toString()))
        .startsWith("chela: Cannot make a project in " + pom.resolve("inner"));
    assertThat(pom).hasContent("mine");
  }

  @Test
  void aBlankNameIsRefused() {
    assertThat(chela(2, "init", ""))
        .isEqualTo("chela: Give the project a name, as in: chela init weather\n");
  }

  private String chela(int exitCode, String... args) {
    ByteArrayOutputStream shown = new ByteArrayOutputStream();
    Map<String, String> environment = Map.of("HOME", folder.toString());
    Console console =
        new Console(InputStream.nullInputStream(), shown, shown, false, false, environment);
    assertThat(new Cli(console, new PlainHost()).execute(args)).as("%s", shown).isEqualTo(exitCode);
    return shown.toString(UTF_8);
  }
}
