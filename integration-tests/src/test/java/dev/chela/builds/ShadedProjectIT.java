package dev.chela.builds;

import static org.assertj.core.api.Assertions.assertThat;

import dev.chela.mcp.client.McpClient;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.ToolDefinition;
import dev.chela.mcp.schema.Param;
import dev.chela.mcp.server.McpServer;
import dev.chela.mcp.stdio.StdioServer;
import dev.chela.testing.Checkout;
import dev.chela.testing.Program;
import dev.chela.testing.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Builds a user's project of two modules with Lombok, set up as the docs say, and shades it. */
class ShadedProjectIT {
  private static final String VERSION = McpServer.class.getPackage().getImplementationVersion();
  private static final String LOMBOK =
      "<path><groupId>org.projectlombok</groupId><artifactId>lombok</artifactId><version>${lombok.version}</version></path>";

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(ints = {17, 25})
  void descriptionsAndNamesSurvive(int version) throws Exception {
    Path jdk = Programs.jdk(version);
    Path project = project();
    List<String> maven =
        List.of(
            Path.of(System.getProperty("maven.home"), "bin", "mvn").toString(),
            "-B",
            "-q",
            "package",
            "-Dmaven.repo.local=" + repository(),
            "-Dchela.version=" + VERSION);
    new Program(maven, project, System.getenv())
        .env("JAVA_HOME", jdk.toString())
        .env(
            "MAVEN_OPTS",
            System.getenv().getOrDefault("MAVEN_OPTS", "")
                + " -XX:TieredStopAtLevel=1 -XX:+UseSerialGC")
        .succeed();

    Program server =
        Program.isolated(
            folder,
            List.of(
                jdk.resolve("bin/java").toString(),
                "-jar",
                project.resolve("server/target/server-1.jar").toString()));
    try (McpClient client = McpClient.connect(server.transport())) {
      ToolDefinition order = client.listTools().get(0);
      assertThat(order.description()).isEqualTo("Places an order.");
      assertThat(descriptions(order.inputSchema(), ""))
          .containsExactlyInAnyOrder(
              "buyer: who pays",
              "buyer.name: The full name.",
              "buyer.born: the year of birth",
              "buyer.late: Whether the customer pays late.",
              "destination: where it goes",
              "destination.town: The town or city.",
              "destination.code: The postal code.",
              "line: what to send",
              "line.sku: the product's code",
              "line.quantity: how many");
      assertThat(descriptions(order.outputSchema(), ""))
          .containsExactlyInAnyOrder(
              "summary: The sale in a few words.", "cents: The price in cents.");
      Map<String, ?> arguments =
          Map.of(
              "buyer", Map.of("name", "Ada", "born", 1990, "late", false),
              "destination", Map.of("town", "Oslo", "code", 150),
              "line", Map.of("sku", "tea", "quantity", 2));
      assertThat(JsonObject.parse(client.callTool("order", arguments).text()))
          .isEqualTo(JsonObject.of("summary", "tea for Ada in Oslo", "cents", 500));
    }
  }

  /** Returns each property's path with the first line of its description. */
  private static Stream<String> descriptions(JsonObject schema, String prefix) {
    return schema.object("properties").keySet().stream()
        .flatMap(
            name -> {
              JsonObject property = schema.object("properties").object(name);
              String first = property.string("description", "").lines().findFirst().orElse("");
              return Stream.concat(
                  Stream.of(prefix + name + ": " + first),
                  descriptions(property, prefix + name + "."));
            });
  }

  private Path project() throws IOException {
    Path source = Checkout.ROOT.resolve("integration-tests/src/test/projects/shop");
    Path project = folder.resolve("shop");
    try (Stream<Path> files = Files.walk(source)) {
      for (Path file : files.toList()) {
        Files.copy(file, project.resolve(source.relativize(file)));
      }
    }
    Matcher documented =
        Pattern.compile("(?s)<plugin>.*?<annotationProcessorPaths>.*?</plugin>")
            .matcher(Files.readString(Checkout.ROOT.resolve("docs/types.md")));
    assertThat(documented.find()).as("docs/types.md shows the set-up").isTrue();
    String plugin =
        documented
            .group()
            .replaceFirst("<!--[^>]*Lombok[^>]*-->", Matcher.quoteReplacement(LOMBOK));
    Path pom = project.resolve("pom.xml");
    return Files.writeString(
            pom, Files.readString(pom).replaceFirst("<!--.*-->", Matcher.quoteReplacement(plugin)))
        .getParent();
  }

  /** Returns a local repository with this build's jars, and links to the usual one for the rest. */
  private Path repository() throws Exception {
    Path repository = Files.createDirectory(folder.resolve("repository"));
    Path ours = Files.createDirectories(repository.resolve("dev/chela"));
    try (Stream<Path> groups = Files.list(Path.of(System.getProperty("maven.repository")))) {
      for (Path group : groups.filter(group -> !group.endsWith("dev")).toList()) {
        Files.createSymbolicLink(repository.resolve(group.getFileName()), group);
      }
    }
    install(ours, "chela-parent", Checkout.ROOT.resolve("pom.xml"), ".pom");
    for (Class<?> type :
        List.of(JsonObject.class, Param.class, StdioServer.class, McpServer.class)) {
      Path jar = Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI());
      String module = jar.getFileName().toString().replace("-" + VERSION + ".jar", "");
      install(ours, module, jar, ".jar");
      install(ours, module, Checkout.ROOT.resolve(module).resolve("pom.xml"), ".pom");
    }
    return repository;
  }

  private static void install(Path group, String artifact, Path file, String extension)
      throws IOException {
    Path versions = Files.createDirectories(group.resolve(artifact).resolve(VERSION));
    Files.copy(file, versions.resolve(artifact + "-" + VERSION + extension));
  }
}
