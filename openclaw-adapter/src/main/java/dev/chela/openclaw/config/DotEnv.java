package dev.chela.openclaw.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.chela.cli.TextFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads {@code .env} files. */
final class DotEnv {
  /** OpenClaw passes over a larger file. */
  private static final int MAX_BYTES = 1 << 20;

  private static final Pattern ASSIGNMENT =
      Pattern.compile(
          "(?m)^[ \\t\\uFEFF]*+(?:export[ \\t]++)?([\\w.-]++)(?:[ \\t]*+=|:[ \\t])[ \\t]*+"
              + "(?:([\"'`])((?:\\\\\\2(?![ \\t]*+$)|(?!\\2)(?s:.))*+)\\2|([^#\\r\\n]*+))");

  private DotEnv() {}

  /** Returns the values in one of the user's own files, which need not exist. */
  static Map<String, String> read(Path file) {
    return Files.isRegularFile(file) ? parse(TextFiles.read(file)) : Map.of();
  }

  /** Returns the values in a file that may be meant for another program, so it stops no command. */
  static Map<String, String> readIfPossible(Path file) {
    try {
      return Files.isRegularFile(file) && Files.size(file) <= MAX_BYTES
          ? parse(new String(Files.readAllBytes(file), UTF_8))
          : Map.of();
    } catch (IOException unreadable) {
      return Map.of();
    }
  }

  private static Map<String, String> parse(String text) {
    Map<String, String> values = new HashMap<>();
    for (Matcher line = ASSIGNMENT.matcher(text.replace("\r\n", "\n")); line.find(); ) {
      String quote = line.group(2);
      values.put(
          line.group(1),
          quote == null
              ? line.group(4).strip()
              : quote.equals("\"")
                  ? line.group(3).replace("\\n", "\n").replace("\\r", "\r")
                  : line.group(3));
    }
    return values;
  }
}
