package dev.chela.cli.commands;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.chela.cli.ChelaException;
import dev.chela.cli.console.Console;
import dev.chela.cli.source.ClassPaths;
import dev.chela.cli.targets.ShellWords;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.text.Normalizer;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.lang.model.SourceVersion;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    description = "Start a Maven project with one tool, a test and a runnable jar.",
    footer = {"%nExample:", "  chela init weather"})
final class InitCommand implements Callable<Integer> {
  private static final Pattern PLACEHOLDER = Pattern.compile("\\{\\{(\\w+)}}");

  /** The template of each file, by its path in the project. */
  private static final Map<String, String> FILES =
      Map.of(
          "pom.xml", "pom.xml",
          ".gitignore", "gitignore",
          "src/main/java/com/example/{{package}}/{{class}}.java", "Tools.java",
          "src/test/java/com/example/{{package}}/{{class}}Test.java", "ToolsTest.java");

  private final Console console;
  private final String hostName;

  @Parameters(
      paramLabel = "NAME",
      description = "A new or empty folder, which gives the project its name.")
  private String name = "";

  InitCommand(Console console, String hostName) {
    this.hostName = hostName;
    this.console = console;
  }

  @Override
  public Integer call() throws URISyntaxException {
    if (name.isBlank()) {
      throw new ChelaException("Give the project a name, as in: chela init weather");
    }
    Path folder = Path.of(name).toAbsolutePath().normalize();
    List<String> words = words(String.valueOf(folder.getFileName()));
    Path repository = ClassPaths.own().get(0).resolveSibling("repository");
    boolean packaged = Files.isDirectory(repository);
    try {
      requireEmpty(folder);
      Map<String, String> values =
          Map.of(
              "folder",
              ShellWords.quote(folder.toString()),
              "artifact",
              String.join("-", words),
              "package",
              packageName(words),
              "class",
              className(words),
              "host",
              hostName,
              "version",
              Cli.version(),
              "repositories",
              packaged ? repositories(repository) : "");
      for (Map.Entry<String, String> entry : FILES.entrySet()) {
        Path file = folder.resolve(fill(entry.getKey(), values));
        Files.createDirectories(requireNonNull(file.getParent()));
        Files.writeString(
            file, fill(template(entry.getValue()), values), StandardOpenOption.CREATE_NEW);
      }
      console.print(fill(template("next.txt"), values));
    } catch (IOException e) {
      String reason = e instanceof AccessDeniedException ? "permission denied" : e.getMessage();
      throw new ChelaException("Cannot make a project in " + folder + ": " + reason, e);
    }
    if (!packaged) {
      warnUnlessInstalled();
    }
    return Cli.OK;
  }

  private static void requireEmpty(Path folder) throws IOException {
    if (Files.isDirectory(folder)) {
      try (Stream<Path> files = Files.list(folder)) {
        if (files.findAny().isPresent()) {
          throw new ChelaException(folder + " is not empty. Name a new or empty folder.");
        }
      }
    } else if (Files.exists(folder)) {
      throw new ChelaException(folder + " is a file. Name a new or empty folder.");
    }
  }

  /** Returns a name's words in lower-case ASCII, which is all that Maven takes in an ID. */
  private static List<String> words(String name) {
    String spaced =
        Normalizer.normalize(name, Normalizer.Form.NFKD)
            .replaceAll("\\p{M}", "")
            .replaceAll("(?<=[a-z])(?=[A-Z])", " ")
            .toLowerCase(Locale.ROOT)
            .replaceAll("[^a-z0-9]+", " ")
            .strip();
    return List.of((spaced.isEmpty() ? "server" : spaced).split(" ", -1));
  }

  private static String packageName(List<String> words) {
    String joined = String.join("", words);
    return SourceVersion.isName(joined) ? joined : "my" + joined;
  }

  /** The suffix keeps it apart from the classes that the templates use, such as Tool and String. */
  private static String className(List<String> words) {
    String joined =
        words.stream()
            .map(word -> Character.toUpperCase(word.charAt(0)) + word.substring(1))
            .collect(Collectors.joining());
    return (SourceVersion.isName(joined) ? "" : "My")
        + joined
        + (joined.endsWith("Tools") ? "" : "Tools");
  }

  private static String repositories(Path repository) throws IOException, URISyntaxException {
    // Path.toUri would escape letters beyond ASCII, which Maven 3.8 then decodes as Latin-1.
    String url = new URI("file", "", repository.toUri().getPath(), null).toString();
    return fill(template("repositories.xml"), Map.of("url", url.replace("&", "&amp;")));
  }

  private void warnUnlessInstalled() {
    Path local = Path.of(System.getProperty("user.home"), ".m2", "repository");
    String jar = "dev/chela/%1$s/%2$s/%1$s-%2$s.jar";
    if (!Stream.of("mcp-server-annotations", "mcp-client")
        .allMatch(module -> Files.exists(local.resolve(jar.formatted(module, Cli.version()))))) {
      console.warn(
          "Chela's libraries are not in "
              + local
              + " yet. Unless Maven keeps them elsewhere, run this in Chela's checkout before those steps: mvn install -DskipTests");
    }
  }

  private static String template(String name) throws IOException {
    try (InputStream in = InitCommand.class.getResourceAsStream("init/" + name + ".template")) {
      return new String(requireNonNull(in).readAllBytes(), UTF_8);
    }
  }

  private static String fill(String template, Map<String, String> values) {
    return PLACEHOLDER
        .matcher(template)
        .replaceAll(found -> Matcher.quoteReplacement(requireNonNull(values.get(found.group(1)))));
  }
}
