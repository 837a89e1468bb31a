package dev.chela.cli.console;

import dev.chela.mcp.protocol.Content;
import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.ToolResult;
import dev.chela.mcp.protocol.internal.messages.ContentText;
import dev.chela.mcp.protocol.internal.revisions.Dialect;
import java.io.PrintStream;
import java.util.List;
import java.util.function.Consumer;

/** Prints a tool's result for a person or a pipe: text as it is, and a line for anything else. */
public final class ResultText {
  private static final ContentText BLOCKS = new ContentText(false, Console::oneLine);

  private ResultText() {}

  /** Prints each block, and tells {@code notes} of what only {@code --json} shows. */
  public static void print(ToolResult result, PrintStream out, Consumer<String> notes) {
    List<Content> blocks = result.content();
    for (Content block : blocks) {
      String text = BLOCKS.of(block);
      out.print(text);
      if (!text.endsWith("\n")) {
        out.println();
      }
    }
    Object structured = result.structuredContent();
    if (structured != null && blocks.stream().noneMatch(Content.Text.class::isInstance)) {
      out.println(Json.writeIndented(structured));
    } else if (structured != null && !isRepeatedIn(blocks, structured)) {
      notes.accept("The result also has structured content, which --json prints.");
    } else if (blocks.isEmpty() && result.isError()) {
      notes.accept("The tool failed, and did not say why.");
    }
    if (blocks.stream().anyMatch(ResultText::isBinary)) {
      notes.accept("The result has binary data, which --json prints in Base64.");
    }
  }

  private static boolean isBinary(Content block) {
    return block instanceof Content.Media
        || (block instanceof Content.EmbeddedResource embedded
            && embedded.contents().text() == null);
  }

  /** Servers repeat structured content as text, though some leave out a wrapper of one member. */
  private static boolean isRepeatedIn(List<Content> blocks, Object structured) {
    Object wrapped =
        structured instanceof JsonObject wrapper && wrapper.size() == 1
            ? JsonObject.of("result", wrapper.values().iterator().next())
            : structured;
    return blocks.stream()
        .anyMatch(block -> Dialect.repeats(block, structured) || Dialect.repeats(block, wrapped));
  }
}
