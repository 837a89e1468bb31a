package dev.chela.cli.arguments;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.chela.mcp.protocol.JsonObject;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JsonArgumentsTest {
  @TempDir Path folder;

  @Test
  void aFileOrPipeWithAByteOrderMarkAndCrLfReadsLikeACleanOne() throws IOException {
    byte[] saved = "\uFEFF{\r\n  \"name\": \"Zoë\"\r\n}\r\n".getBytes(UTF_8);
    Path file = Files.write(folder.resolve("my args.json"), saved);
    assertThat(read("@" + file)).isEqualTo(JsonObject.of("name", "Zoë"));
    assertThat(JsonArguments.read("@-", new ByteArrayInputStream(saved)))
        .isEqualTo(JsonObject.of("name", "Zoë"));
  }

  @Test
  void aSyntaxErrorNamesTheFileAndLine() throws IOException {
    Path file = Files.writeString(folder.resolve("args.json"), "{\r\n\"a\": 1\r\n\"b\": 2}");
    assertThatThrownBy(() -> read("@" + file))
        .hasMessageStartingWith(file + ": ")
        .hasMessageContaining("at line 3,");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          [1]           | --args: expected a JSON object, such as {"a": 2}
          args.json     | --args takes JSON. To read a file, write --args @args.json
          @missing.json | Cannot read missing.json: no such file
          @             | --args needs a file's name after the @
          @-            | standard input: Expected JSON but got nothing
          """)
  void mistakesAreExplained(String option, String message) {
    assertThatThrownBy(() -> read(option)).hasMessage(message);
  }

  private static JsonObject read(String option) {
    return JsonArguments.read(option, InputStream.nullInputStream());
  }
}
