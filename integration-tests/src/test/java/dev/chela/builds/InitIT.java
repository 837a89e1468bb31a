package dev.chela.builds;

import static org.assertj.core.api.Assertions.assertThat;

import dev.chela.mcp.client.McpClient;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.ToolDefinition;
import dev.chela.mcp.server.McpServer;
import dev.chela.testing.Checkout;
import dev.chela.testing.Program;
import dev.chela.testing.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Follows the tutorial from the unpacked package, with no Chela in the local Maven repository. */
class InitIT {
  private static final String NAME =
      "chela-" + McpServer.class.getPackage().getImplementationVersion();

  @TempDir static Path programs;
  private static Path launcher;

  @TempDir Path home;

  @BeforeAll
  static void unpack() throws IOException {
    // The pom has to spell this name as a URL, in XML.
    Path folder = Files.createDirectory(programs.resolve("R&D #1"));
    Path tarball = Checkout.ROOT.resolve("openclaw-adapter/target/" + NAME + ".tar.gz");
    Program.isolated(folder, List.of("tar", "-xzf", tarball.toString())).succeed();
    launcher = folder.resolve(NAME).resolve("bin/chela");
  }

  @ParameterizedTest
  @ValueSource(ints = {17, 25})
  void theProjectPassesItsTestsAndServesItsJavadoc(int version) throws IOException {
    Path jdk = Programs.jdk(version);
    Program chela =
        Program.isolated(home, List.of(launcher.toString()))
            .env("JAVA_HOME", System.getProperty("java.home"));
    Program.Output made = chela.with("init", "kitchen").run();
    assertThat(made.stderr()).isEmpty();
    assertThat(made.stdout()).contains("mvn package");
    Path project = home.resolve("kitchen");
    addTheTutorialsTool(project.resolve("src/main/java/com/example/kitchen/KitchenTools.java"));

    String maven = Path.of(System.getProperty("maven.home"), "bin", "mvn").toString();
    String log =
        new Program(List.of(maven, "-B", "package"), project, System.getenv())
            .with("-Dmaven.repo.local=" + repositoryWithoutChela())
            .env("JAVA_HOME", jdk.toString())
            .env(
                "MAVEN_OPTS",
                System.getenv().getOrDefault("MAVEN_OPTS", "")
                    + " -XX:TieredStopAtLevel=1 -XX:+UseSerialGC")
            .succeed();
    assertThat(log).contains("Tests run: 2, Failures: 0, Errors: 0").doesNotContain("[WARNING]");

    String jar = project.resolve("target/kitchen.jar").toString();
    Program server = Program.isolated(home, List.of(jdk + "/bin/java", "-jar", jar));
    try (McpClient client = McpClient.connect(server.transport())) {
      ToolDefinition greet = client.listTools().get(0);
      assertThat(greet.description()).startsWith("Write a short greeting for a person.");
      assertThat(greet.inputSchema().object("properties").object("name").get("description"))
          .isEqualTo("what to call the person, such as Ada");
      assertThat(client.callTool("scale", Map.of("amount", 250, "serves", 4, "guests", 6)).text())
          .isEqualTo("375.0");
    }

    chela.with("mcp", "add", "kitchen", "kitchen/target/kitchen.jar").succeed();
    String probe = chela.with("mcp", "probe", "kitchen", "--json").succeed();
    assertThat(JsonObject.parse(probe).strings("tools"))
        .contains("kitchen__greet", "kitchen__scale");
  }

  private static void addTheTutorialsTool(Path source) throws IOException {
    String tutorial = Files.readString(Checkout.ROOT.resolve("docs/tutorial.md"));
    String tool = tutorial.split("```java\n", -1)[1].split("```", -1)[0];
    String code = Files.readString(source);
    Files.writeString(source, code.substring(0, code.lastIndexOf('}')) + tool + "}\n");
  }

  /** Returns a local repository that links to the usual one for everyone else's artifacts. */
  private Path repositoryWithoutChela() throws IOException {
    Path repository = Files.createDirectory(home.resolve("repository"));
    try (Stream<Path> groups = Files.list(Path.of(System.getProperty("maven.repository")))) {
      for (Path group : groups.filter(group -> !group.endsWith("dev")).toList()) {
        Files.createSymbolicLink(repository.resolve(group.getFileName()), group);
      }
    }
    return repository;
  }
}
