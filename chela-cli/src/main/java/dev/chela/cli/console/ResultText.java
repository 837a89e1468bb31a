package dev.chela.cli.console;

import static java.util.Objects.requireNonNullElse;

import dev.chela.mcp.protocol.Content;
import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.JsonException;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.ResourceContents;
import dev.chela.mcp.protocol.ResourceDefinition;
import dev.chela.mcp.protocol.ToolResult;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Prints a tool's result for a person or a pipe: text as it is, and a line for anything else. */
public final class ResultText {
  private ResultText() {}

  /** Prints each block, and tells {@code notes} of what only {@code --json} shows. */
  public static void print(ToolResult result, PrintStream out, Consumer<String> notes) {
    List<Content> blocks = result.content();
    for (Content block : blocks) {
      String text = text(block);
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

  private static String text(Content block) {
    if (block instanceof Content.Text text) {
      return text.text();
    } else if (block instanceof Content.Media media) {
      return label(media.type(), media.mimeType(), size(media::data));
    } else if (block instanceof Content.ResourceLink link) {
      ResourceDefinition resource = link.resource();
      return label("link", resource.uri(), resource.title(), resource.description());
    } else if (block instanceof Content.EmbeddedResource embedded) {
      ResourceContents contents = embedded.contents();
      String mimeType = requireNonNullElse(contents.mimeType(), "");
      return contents.text() == null
          ? label("resource", contents.uri(), mimeType, size(contents::bytes))
          : label("resource", contents.uri(), mimeType) + "\n" + contents.text();
    }
    return Json.write(block);
  }

  private static String label(String kind, String... facts) {
    return Stream.of(facts)
        .filter(fact -> !fact.isEmpty())
        .map(Console::oneLine)
        .collect(Collectors.joining(", ", "[" + kind + ": ", "]"));
  }

  private static String size(Supplier<byte[]> data) {
    try {
      return data.get().length + " bytes";
    } catch (IllegalArgumentException e) {
      return "not valid Base64";
    }
  }

  private static boolean isBinary(Content block) {
    return block instanceof Content.Media
        || (block instanceof Content.EmbeddedResource embedded
            && embedded.contents().text() == null);
  }

  /** Servers repeat structured content as text, though some leave out a wrapper of one member. */
  private static boolean isRepeatedIn(List<Content> blocks, Object structured) {
    List<@Nullable Object> forms = new ArrayList<>(List.of(structured));
    if (structured instanceof JsonObject wrapper && wrapper.size() == 1) {
      forms.addAll(wrapper.values());
    }
    for (Content block : blocks) {
      try {
        if (block instanceof Content.Text text
            && (forms.contains(text.text()) || forms.contains(Json.parse(text.text())))) {
          return true;
        }
      } catch (JsonException e) {
        // Prose, which cannot be the same.
      }
    }
    return false;
  }
}
