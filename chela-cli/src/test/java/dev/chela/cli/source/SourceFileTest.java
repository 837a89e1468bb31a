package dev.chela.cli.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.chela.cli.Folders;
import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SourceFileTest {
  @TempDir Path folder;

  @Test
  void theSameContentIsCompiledOnceWhereverItIs() throws IOException {
    Path jar = compile("A.java", "class A {}");
    Object identity = identity(jar);
    Files.createDirectory(folder.resolve("elsewhere"));
    assertThat(compile("elsewhere/A.java", "\uFEFFclass A {}")).isEqualTo(jar);
    assertThat(identity(jar)).isEqualTo(identity);
    assertThat(compile("A.java", "class B {}")).isNotEqualTo(jar);
  }

  @Test
  void aChangedLibraryCompilesAgainButAChangedNoteDoesNot() throws IOException {
    Path library = Files.createDirectory(folder.resolve("library"));
    Path jar = compile("A.java", "class A {}", library);
    Files.writeString(library.resolve("notes.txt"), "x");
    assertThat(compile("A.java", "class A {}", library)).isEqualTo(jar);
    Files.writeString(library.resolve("Other.class"), "x");
    assertThat(compile("A.java", "class A {}", library)).isNotEqualTo(jar);
  }

  @Test
  void aDamagedEntryIsCompiledAgain() throws IOException {
    Path jar = compile("A.java", "class A {}");
    byte[] flipped = Files.readAllBytes(jar);
    flipped[50] ^= 1;
    for (byte[] damaged : List.of(flipped, Arrays.copyOf(flipped, 40), new byte[0])) {
      Files.write(jar, damaged);
      assertThat(compile("A.java", "class A {}")).isEqualTo(jar);
      assertThat(Files.readAllBytes(jar)).hasSameSizeAs(flipped).isNotEqualTo(damaged);
    }
  }

  @Test
  void onlyOurOwnLongUnusedEntriesArePruned() throws IOException {
    Path unused = compile("A.java", "class A {}");
    Path used = compile("B.java", "class B {}");
    Path foreign = Files.writeString(used.resolveSibling("mine.jar"), "");
    for (Path file : List.of(unused, used, foreign)) {
      Files.setLastModifiedTime(file, FileTime.from(Instant.now().minus(Duration.ofDays(31))));
    }
    compile("B.java", "class B {}");
    compile("C.java", "class C {}");
    assertThat(unused).doesNotExist();
    assertThat(used).exists();
    assertThat(foreign).exists();
  }

  @Test
  void compilationsAtOnceLeaveOneEntry() throws Exception {
    Path file = Files.writeString(folder.resolve("A.java"), "class A {}");
    Callable<Path> compile =
        () -> SourceFile.compile(file, List.of(), folder.resolve("cache")).jar();
    ExecutorService threads = Executors.newFixedThreadPool(4);
    for (Future<Path> jar : threads.invokeAll(Collections.nCopies(4, compile))) {
      assertThat(folder.resolve("cache/classes").toFile().listFiles())
          .containsExactly(jar.get().toFile());
    }
    threads.shutdown();
  }

  @Test
  void aCacheThatCannotBeWrittenGivesWayToATemporaryFile() throws IOException {
    Files.writeString(folder.resolve("cache"), "a file, so no folder can be made");
    assertThat(compile("A.java", "class A {}"))
        .isNotEmptyFile()
        .hasParent(Path.of(System.getProperty("java.io.tmpdir")));
  }

  @Test
  void anErrorReadsLikeTheCompilers() {
    assertThatThrownBy(() -> compile("Bad.java", "\uFEFFclass Bad {\r\n  int é = \"s\";\r\n}\r\n"))
        .isInstanceOf(CompileException.class)
        .hasMessage(
            """
            %s:2: error: incompatible types: String cannot be converted to int
              int é = "s";
                      ^
            1 error\
            """,
            folder.resolve("Bad.java"));
  }

  @Test
  void anotherEncodingIsNamedAsTheCause() throws IOException {
    Path file =
        Files.writeString(folder.resolve("A.java"), "class É {}", StandardCharsets.ISO_8859_1);
    assertThatThrownBy(() -> SourceFile.compile(file, List.of(), folder))
        .hasMessage(file + " is not UTF-8 text. Save it as UTF-8.");
  }

  @Test
  void aClassPathExpandsWildcardsAndRefusesWhatIsMissing() throws IOException {
    Path jar = Files.writeString(folder.resolve("a.jar"), "");
    Files.writeString(folder.resolve("b.txt"), "");
    assertThat(ClassPaths.parse(folder + "/*" + File.pathSeparator + folder))
        .containsExactly(jar, folder);
    assertThatThrownBy(() -> ClassPaths.parse(folder + "/b.jar"))
        .hasMessage("The class path entry " + folder.resolve("b.jar") + " does not exist");
  }

  @Test
  void theCacheFolderFollowsTheEnvironment() {
    assertThat(Folders.cache(Map.of("CHELA_CACHE", "/a", "XDG_CACHE_HOME", "/b")))
        .hasToString("/a");
    assertThat(Folders.cache(Map.of("XDG_CACHE_HOME", "/b", "HOME", "/c"))).hasToString("/b/chela");
    assertThat(Folders.cache(Map.of("XDG_CACHE_HOME", "b", "HOME", "/c")))
        .hasToString("/c/.cache/chela");
  }

  private Path compile(String name, String text, Path... libraries) throws IOException {
    Path file = Files.writeString(folder.resolve(name), text);
    return SourceFile.compile(file, List.of(libraries), folder.resolve("cache")).jar();
  }

  private static Object identity(Path file) throws IOException {
    return Files.readAttributes(file, BasicFileAttributes.class).fileKey();
  }
}
