package dev.chela.testing;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.opentest4j.TestAbortedException;

/**
 * Finds the outside programs where {@code .ci/install} puts them. Asking for one that is missing
 * skips the test, or fails it under {@code CI=true}.
 */
public final class Programs {
  /** A system property that hides every program, as on a new machine. */
  static final String MISSING = "programs.missing";

  private static final Path TESTS = Checkout.ROOT.resolve("integration-tests");
  private static final Path CACHE = cacheHome().resolve("chela");

  private static Path node;

  private Programs() {}

  /** Returns a Node that is new enough for every npm peer. */
  public static synchronized Path node() {
    if (node == null) {
      node =
          find("node", CACHE.resolve("node/bin"))
              .filter(candidate -> runsOpenClaw(versionOf(candidate)))
              .findFirst()
              .orElseThrow(() -> missing("Node 24.16+ or 26.1+"));
    }
    return node;
  }

  /** Returns a command of a package in {@code package.json}, isolated in {@code home}. */
  public static Program npm(String command, Path home) {
    return onNode(nodeModules("The npm program " + command).resolve(".bin").resolve(command), home);
  }

  /** Returns a script of {@code src/test/node}, which can {@code require} those packages. */
  public static Program script(String name, Path home) {
    Path modules = nodeModules("The set of npm packages for " + name);
    return onNode(TESTS.resolve("src/test/node").resolve(name), home)
        .env("NODE_PATH", modules.toString());
  }

  /** Returns a program that the system's packages have, such as chromium or nginx. */
  public static Path system(String name) {
    return find(name, Path.of("/usr/sbin"))
        .findFirst()
        .orElseThrow(() -> missing("The program " + name));
  }

  /** Returns util-linux's {@code script}, which runs a command on a pseudo-terminal. */
  public static Path pseudoTerminal() {
    return find("script", Path.of("/usr/bin"))
        .filter(candidate -> versionOf(candidate).contains("util-linux"))
        .findFirst()
        .orElseThrow(() -> unavailable("The program script, of util-linux, is missing."));
  }

  /** Returns the home of a JDK: {@code JAVA_HOME_<version>}, this one, or one that is installed. */
  public static Path jdk(int version) {
    Stream<String> named =
        Stream.of(System.getenv("JAVA_HOME_" + version), System.getProperty("java.home"));
    Stream<Path> system =
        Stream.ofNullable(new File("/usr/lib/jvm").listFiles())
            .flatMap(Stream::of)
            .map(File::toPath)
            .sorted();
    return Stream.of(
            named.filter(Objects::nonNull).map(Path::of),
            system,
            Stream.of(CACHE.resolve("jdk" + version + "/lib/jvm")))
        .flatMap(homes -> homes)
        .filter(home -> isProgram(home.resolve("bin/javac")))
        .filter(
            home -> versionOf(home.resolve("bin/javac")).matches("(?s)javac " + version + "\\b.*"))
        .findFirst()
        .orElseThrow(() -> missing("JDK " + version));
  }

  private static Program onNode(Path script, Path home) {
    return Program.isolated(home, List.of(node().toString(), script.toString()))
        .firstOnPath(node().getParent());
  }

  /** Each set of versions has a folder of its own, which all clones share. */
  private static Path nodeModules(String wanted) {
    try {
      MessageDigest digest = MessageDigest.getInstance("SHA-256");
      digest.update(Files.readAllBytes(TESTS.resolve("package.json")));
      digest.update(Files.readAllBytes(TESTS.resolve("package-lock.json")));
      Path peers = CACHE.resolve("npm-" + HexFormat.of().formatHex(digest.digest(), 0, 8));
      if (Boolean.getBoolean(MISSING) || !Files.exists(peers.resolve("installed"))) {
        throw missing(wanted);
      }
      return peers.resolve("node_modules");
    } catch (IOException | NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Returns the executables of this name: in {@code installed}, and then on {@code PATH}. */
  private static Stream<Path> find(String name, Path installed) {
    Stream<Path> path = Stream.of(System.getenv("PATH").split(File.pathSeparator)).map(Path::of);
    return Stream.concat(Stream.of(installed), path)
        .map(folder -> folder.resolve(name).toAbsolutePath())
        .filter(Programs::isProgram);
  }

  private static boolean isProgram(Path file) {
    return !Boolean.getBoolean(MISSING) && Files.isRegularFile(file) && Files.isExecutable(file);
  }

  private static String versionOf(Path program) {
    return new Program(List.of(program.toString(), "--version"), TESTS, System.getenv())
        .run()
        .stdout();
  }

  private static boolean runsOpenClaw(String nodeVersion) {
    Matcher version = Pattern.compile("v(\\d+)\\.(\\d+)").matcher(nodeVersion);
    if (!version.lookingAt()) {
      return false;
    }
    int major = Integer.parseInt(version.group(1));
    int minor = Integer.parseInt(version.group(2));
    return (major == 24 && minor >= 16) || (major == 26 && minor >= 1) || major > 26;
  }

  private static RuntimeException missing(String program) {
    return unavailable(program + " is missing. Run .ci/install to install it in " + CACHE + ".");
  }

  private static RuntimeException unavailable(String message) {
    return Boolean.parseBoolean(System.getenv("CI"))
        ? new IllegalStateException(message)
        : new TestAbortedException(message);
  }

  private static Path cacheHome() {
    String given = System.getenv().getOrDefault("XDG_CACHE_HOME", "");
    String home = System.getenv().getOrDefault("HOME", System.getProperty("user.home"));
    return given.isEmpty() ? Path.of(home, ".cache") : Path.of(given);
  }
}
