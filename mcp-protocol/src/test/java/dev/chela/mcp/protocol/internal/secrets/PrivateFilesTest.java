package dev.chela.mcp.protocol.internal.secrets;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PrivateFilesTest {
  @TempDir Path folder;

  @Test
  void replacingRemovesWhatAKillLeftButNotAnotherWritersFile() throws IOException {
    Path left = old("a[1].index.8315027746125093847.tmp");
    Path foreign = old("b.index.8315027746125093847.tmp");
    Path inUse = Files.createFile(folder.resolve("a[1].index.1315027746125093847.tmp"));

    PrivateFiles.replace(folder.resolve("a[1].index"), new byte[] {1});

    assertThat(left).doesNotExist();
    assertThat(foreign).exists();
    assertThat(inUse).exists();
  }

  private Path old(String name) throws IOException {
    return Files.setLastModifiedTime(
        Files.createFile(folder.resolve(name)), FileTime.from(Instant.now().minusSeconds(600)));
  }
}
