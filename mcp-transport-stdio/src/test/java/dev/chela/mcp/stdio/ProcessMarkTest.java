package dev.chela.mcp.stdio;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class ProcessMarkTest {
  /** Linux does not need {@code ps}, so no other test that runs there tries it. */
  @Test
  void psFindsTheMarkedProcessAlone() throws Exception {
    assumeTrue(Files.exists(Path.of("/bin/ps")));
    ProcessMark mark = new ProcessMark();
    ProcessBuilder builder = new ProcessBuilder("cat");
    builder.environment().put(mark.variable, "1");
    Process marked = builder.start();
    try {
      assertThat(mark.listedByPs()).containsExactly(marked.toHandle());
      assertThat(new ProcessMark().listedByPs()).isEmpty();
    } finally {
      marked.destroy();
    }
  }
}
