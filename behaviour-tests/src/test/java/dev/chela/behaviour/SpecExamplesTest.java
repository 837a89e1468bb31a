package dev.chela.behaviour;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.chela.mcp.protocol.Content;
import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.Limits;
import dev.chela.mcp.protocol.Message;
import dev.chela.mcp.protocol.Revision;
import dev.chela.mcp.protocol.ToolResult;
import dev.chela.testing.Checkout;
import dev.chela.testing.SpecSchemas;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SpecExamplesTest {
  @Test
  void everyExampleSurvivesADecodeAndEncode() throws IOException {
    assumeTrue(
        SpecSchemas.arePresent(), "The specification's examples are not beside the checkout");
    List<Path> examples;
    try (Stream<Path> files = Files.walk(Checkout.shared("spec/2026-07-28/examples"))) {
      examples = files.filter(file -> file.toString().endsWith(".json")).toList();
    }
    assertThat(examples).hasSizeGreaterThan(100);

    var outsider = new tools.jackson.databind.json.JsonMapper();
    for (Path example : examples) {
      byte[] bytes = Files.readAllBytes(example);
      JsonObject json = (JsonObject) Json.parse(bytes);
      Object again = json.containsKey("type") ? Content.from(json) : json;
      if (json.containsKey("jsonrpc")) {
        again = Message.decode(bytes, 0, bytes.length, Limits.DEFAULT).toJson();
      }
      assertThat(outsider.readTree(Json.write(again)))
          .as(example.toString())
          .isEqualTo(outsider.readTree(bytes));
    }
  }

  @Test
  void theSchemaCheckNoticesAMessageOfTheWrongRevision() {
    assumeTrue(SpecSchemas.arePresent(), "The specification's schemas are not beside the checkout");
    ToolResult audio = ToolResult.of(Content.audio(new byte[1], "audio/wav"));

    assertThat(SpecSchemas.faults(Revision.V2025_03_26, "CallToolResult", audio)).isEmpty();
    assertThat(SpecSchemas.faults(Revision.V2024_11_05, "CallToolResult", audio)).isNotEmpty();
    assertThat(SpecSchemas.faults(Revision.V2026_07_28, "CallToolResult", audio)).isNotEmpty();
  }
}
