package dev.chela.cli.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.chela.mcp.protocol.Content;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.ResourceContents;
import dev.chela.mcp.protocol.ResourceDefinition;
import dev.chela.mcp.protocol.ToolResult;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class ResultTextTest {
  private final List<String> notes = new ArrayList<>();

  @Test
  void everyBlockGetsALine() {
    ToolResult result =
        ToolResult.of(
            Content.text("one\n"),
            Content.image(new byte[3], "image/png"),
            Content.from(JsonObject.of("type", "audio", "data", "!", "mimeType", "audio/wav")),
            Content.link(ResourceDefinition.of("notes://1", "first", "The first")),
            Content.resource(ResourceContents.ofText("notes://2", "text/plain", "two")),
            Content.resource(ResourceContents.ofBytes("notes://3", "application/pdf", new byte[5])),
            Content.from(JsonObject.of("type", "hologram", "size", 3)));
    assertThat(print(result))
        .isEqualTo(
            """
            one
            [image: image/png, 3 bytes]
            [audio: audio/wav, not valid Base64]
            [link: notes://1, first, The first]
            [resource: notes://2, text/plain]
            two
            [resource: notes://3, application/pdf, 5 bytes]
            {"type":"hologram","size":3}
            """);
    assertThat(notes).containsExactly("The result has binary data, which --json prints in Base64.");
  }

  @Test
  void structuredContentIsPrintedOnce() {
    JsonObject data = JsonObject.of("result", 5);
    assertThat(print(ToolResult.structured(data))).isEqualTo("{\"result\":5}\n");
    assertThat(print(ToolResult.text("5").withStructuredContent(data))).isEqualTo("5\n");
    assertThat(print(ToolResult.of().withStructuredContent(data)))
        .isEqualTo("{\n  \"result\": 5\n}\n");
    assertThat(notes).isEmpty();
  }

  @Test
  void structuredContentThatTheTextLacksIsMentioned() {
    assertThat(print(ToolResult.text("Found 1").withStructuredContent(List.of("a"))))
        .isEqualTo("Found 1\n");
    assertThat(notes)
        .containsExactly("The result also has structured content, which --json prints.");
  }

  @Property(seed = "1", tries = 300)
  void noTextPutsAControlCharacterOrAnExtraRowInATable(@ForAll String name, @ForAll String text) {
    String table = new Table().row(name, text).render(2);
    assertThat(table.replace("\n", "")).doesNotContainPattern("[\\p{Cc}\\u202a-\\u202e]");
    assertThat(table.lines().skip(1)).allMatch(line -> line.startsWith("    "));
  }

  private String print(ToolResult result) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ResultText.print(result, new PrintStream(out, true, UTF_8), notes::add);
    return out.toString(UTF_8);
  }
}
