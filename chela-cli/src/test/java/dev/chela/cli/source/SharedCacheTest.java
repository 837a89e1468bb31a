package dev.chela.cli.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.chela.testing.Checkout;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Code is never run from a file that another user could have written. */
@DisabledOnOs(OS.WINDOWS)
class SharedCacheTest {
  @TempDir Path folder;
  private int compilations;

  @BeforeEach
  void followLinks() throws IOException {
    folder = folder.toRealPath();
  }

  @ParameterizedTest
  @CsvSource({
    "0, owner",
    "0, 666",
    "1, owner",
    "1, 777",
    "1, 1777",
    "2, owner",
    "2, 777",
    "2, group"
  })
  void aJarIsCompiledAgain(int levelsUp, String change) throws IOException {
    share(jar(), levelsUp, change);

    Path again = jar();

    assertThat(compilations).isEqualTo(2);
    assertThat(again.startsWith(folder)).isEqualTo(levelsUp == 0);
    assertThat(Files.getOwner(again)).isEqualTo(Files.getOwner(folder));
  }

  @Test
  void aJarIsKeptUnderAFolderLikeTmp() throws IOException {
    share(jar(), 2, "1777");
    jar();
    assertThat(compilations).isEqualTo(1);
  }

  @Test
  void aLinkIsNoEntry() throws IOException {
    Path entry = jar();
    Files.createSymbolicLink(entry, Files.move(entry, folder.resolve("elsewhere.jar")));
    assertThat(Files.isSymbolicLink(jar())).isFalse();
  }

  @Test
  void whatAKillLeftIsRemoved() throws IOException {
    Path entry = jar();
    Path left = entry.resolveSibling("0".repeat(64) + ".jar.8315027746125093847.tmp");
    Files.setLastModifiedTime(
        Files.createFile(left), FileTime.from(Instant.now().minusSeconds(600)));
    Files.delete(entry);
    jar();
    assertThat(left).doesNotExist();
  }

  @ParameterizedTest
  @CsvSource({
    "0, owner",
    "0, 666",
    "1, owner",
    "1, 777",
    "1, 1777",
    "2, owner",
    "2, 777",
    "2, group"
  })
  void aClassArchiveIsNotLoaded(int levelsUp, String change) throws Exception {
    install();
    // The launcher turns to the cache, since others can write beside the jar.
    Files.setAttribute(folder.resolve("package"), "unix:mode", 0777);
    Path archive = Path.of(launch());
    assertThat(archive).hasParent(folder.resolve("shared/cache"));
    FileTime time = Files.getLastModifiedTime(archive);
    Files.setLastModifiedTime(Files.writeString(archive, "theirs"), time);
    share(archive, levelsUp, change);

    String loaded = launch();

    if (levelsUp == 0) {
      assertThat(Path.of(loaded)).hasContent("ours");
    } else {
      assertThat(loaded).isEmpty();
    }
  }

  @Test
  void aClassArchiveIsKeptBesideTheJarWhateverTheUmask() throws Exception {
    install();
    Path archive = Path.of(launch());
    FileTime time = Files.getLastModifiedTime(archive);
    Files.setLastModifiedTime(Files.writeString(archive, "kept"), time);

    assertThat(Path.of(launch())).hasParent(folder.resolve("package")).hasContent("kept");
  }

  private Path jar() {
    return new JarCache(folder.resolve("shared/classes"))
        .get(
            "key",
            () -> {
              compilations++;
              return Map.of("a", new byte[1]);
            });
  }

  private static void share(Path file, int levelsUp, String change) throws IOException {
    Path path = file.resolve("../".repeat(levelsUp)).normalize();
    if (change.matches("\\d+")) {
      Files.setAttribute(path, "unix:mode", Integer.parseInt(change, 8));
      return;
    }
    assumeTrue(Files.getAttribute(path, "unix:uid").equals(0), "Only root can give a file away");
    Files.setAttribute(path, change.equals("owner") ? "unix:uid" : "unix:gid", 54_321);
    if (change.equals("group")) {
      Files.setAttribute(path, "unix:mode", 0775);
    }
  }

  /** Lays out a package, and a JDK that makes archives and prints the one that it is given. */
  private void install() throws IOException {
    Files.createDirectories(folder.resolve("package/bin"));
    Files.setAttribute(folder.resolve("package"), "unix:mode", 0755);
    Path launcher = Checkout.ROOT.resolve("openclaw-adapter/src/main/dist/bin/chela");
    Files.copy(launcher, folder.resolve("package/bin/chela"));
    Files.createFile(folder.resolve("package/chela.jar"));
    Files.writeString(
            Files.createDirectories(folder.resolve("jdk/bin")).resolve("java"),
            """
            #!/bin/sh
            for word; do
              case $word in
                -XX:SharedArchiveFile=*.jsa) printf %s "${word#*=}" ;;
                -XX:SharedArchiveFile=*) printf ours >"${word#*=}" ;;
              esac
            done
            """)
        .toFile()
        .setExecutable(true);
  }

  private String launch() throws Exception {
    ProcessBuilder builder =
        new ProcessBuilder("sh", "-c", "umask 0 && exec sh package/bin/chela --version")
            .directory(folder.toFile())
            .redirectErrorStream(true);
    builder.environment().put("JAVA_HOME", folder.resolve("jdk").toString());
    builder.environment().put("CHELA_CACHE", folder.resolve("shared/cache").toString());
    Process launcher = builder.start();
    String printed = new String(launcher.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    assertThat(launcher.waitFor()).isZero();
    return printed;
  }
}
