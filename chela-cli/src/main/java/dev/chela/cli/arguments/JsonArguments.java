package dev.chela.cli.arguments;

import dev.chela.cli.ChelaException;
import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.JsonException;
import dev.chela.mcp.protocol.JsonObject;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/** Arguments given whole, as {@code --args} takes them. */
public final class JsonArguments {
  private JsonArguments() {}

  /**
   * Reads a JSON object, {@code @file}, or {@code @-} for standard input.
   *
   * @throws ChelaException naming the file, and the line of a syntax error
   */
  public static JsonObject read(String option, InputStream stdin) {
    boolean inline = !option.startsWith("@");
    boolean piped = option.equals("@-");
    String origin = inline ? "--args" : piped ? "standard input" : option.substring(1);
    if (origin.isEmpty()) {
      throw new ChelaException("--args needs a file's name after the @");
    }
    try {
      Object json =
          inline
              ? Json.parse(option)
              : Json.parse(piped ? stdin.readAllBytes() : Files.readAllBytes(Path.of(origin)));
      if (json instanceof JsonObject arguments) {
        return arguments;
      }
      throw new ChelaException(origin + ": expected a JSON object, such as {\"a\": 2}");
    } catch (JsonException e) {
      boolean namesFile = inline && option.endsWith(".json");
      throw new ChelaException(
          namesFile
              ? "--args takes JSON. To read a file, write --args @" + option
              : origin + ": " + e.getMessage(),
          e);
    } catch (IOException e) {
      throw ChelaException.cannotRead(origin, e);
    }
  }
}
