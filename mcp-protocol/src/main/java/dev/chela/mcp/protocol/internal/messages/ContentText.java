package dev.chela.mcp.protocol.internal.messages;

import dev.chela.mcp.protocol.Content;
import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.ResourceContents;
import dev.chela.mcp.protocol.ResourceDefinition;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Writes a block of content as text. What text cannot carry gets a label in brackets.
 *
 * @param forModel whether labels say that data is left out, and give a link's media type
 * @param escape is applied to each value in a label
 */
public record ContentText(boolean forModel, UnaryOperator<String> escape) {
  public String of(Content block) {
    if (block instanceof Content.Text text) {
      return text.text();
    } else if (block instanceof Content.Media media) {
      return label(
          media.type() + (forModel ? " not shown" : ""), media.mimeType(), size(media::data));
    } else if (block instanceof Content.ResourceLink link) {
      ResourceDefinition target = link.resource();
      String mimeType = forModel ? target.mimeType() : null;
      return label("link", target.uri(), target.title(), mimeType, target.description());
    } else if (block instanceof Content.EmbeddedResource embedded) {
      ResourceContents held = embedded.contents();
      String binary = forModel ? "binary resource not shown" : "resource";
      return held.text() == null
          ? label(binary, held.uri(), held.mimeType(), size(held::bytes))
          : label("resource", held.uri(), held.mimeType()) + "\n" + held.text();
    }
    return Json.write(block);
  }

  private String label(String kind, @Nullable String... facts) {
    return Stream.of(facts)
        .filter(fact -> fact != null && !fact.isEmpty())
        .map(escape)
        .collect(Collectors.joining(", ", "[" + kind + ": ", "]"));
  }

  private static String size(Supplier<byte[]> data) {
    try {
      return data.get().length + " bytes";
    } catch (IllegalArgumentException e) {
      return "not valid Base64";
    }
  }
}
