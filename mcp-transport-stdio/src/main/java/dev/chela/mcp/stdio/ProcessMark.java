package dev.chela.mcp.stdio;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.chela.mcp.protocol.internal.logging.Log;
import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;

/**
 * A variable that is put in one child's environment. Its descendants inherit it, so they can be
 * found after their parents have exited, when the system no longer tells whose they were.
 */
final class ProcessMark {
  /** The name is what is unique, so that a child that uses Chela too keeps both marks. */
  final String variable = "CHELA_CHILD_" + Long.toHexString(ThreadLocalRandom.current().nextLong());

  /** Returns the running processes that have the mark. Windows does not show environments. */
  List<ProcessHandle> bearers() {
    if (File.separatorChar == '\\') {
      return List.of();
    }
    return Files.exists(Path.of("/proc/self/environ"))
        ? ProcessHandle.allProcesses().filter(this::isMarked).toList()
        : listedByPs();
  }

  private boolean isMarked(ProcessHandle process) {
    try {
      byte[] environment = Files.readAllBytes(Path.of("/proc/" + process.pid() + "/environ"));
      return ("\0" + new String(environment, ISO_8859_1)).contains("\0" + variable + "=");
    } catch (IOException e) {
      // It has exited, or is another user's.
      return false;
    }
  }

  /** On macOS and the BSDs, {@code ps e} prints each process's environment after its command. */
  List<ProcessHandle> listedByPs() {
    try {
      Process ps =
          new ProcessBuilder("/bin/ps", "xeww", "-o", "pid=", "-o", "command=")
              .redirectError(ProcessBuilder.Redirect.DISCARD)
              .start();
      try (BufferedReader lines = ps.inputReader(ISO_8859_1)) {
        return lines
            .lines()
            .filter(line -> line.contains(" " + variable + "=") && line.matches(" *\\d{1,9} .*"))
            .flatMap(
                line -> ProcessHandle.of(Long.parseLong(line.strip().split(" ", 2)[0])).stream())
            .toList();
      }
    } catch (IOException e) {
      Log.warn("Cannot look for processes that a server left behind: " + e.getMessage());
      return List.of();
    }
  }
}
