package dev.chela.mcp.router;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.chela.mcp.client.catalogue.CatalogueTool;
import dev.chela.mcp.protocol.internal.spelling.Words;
import java.util.ArrayList;
import java.util.List;

/** The texts that are embedded for a tool. */
final class Passages {
  /** One long description must not cost as much as a server. Its words are all searched. */
  private static final int MAX_CHUNKS = 4;

  private static final int MIN_CHUNK_CHARS = 50;

  private Passages() {}

  /** Returns first its names alone, and then its name with each chunk of its description. */
  static List<String> of(CatalogueTool tool, RouterSettings settings) {
    String name = Words.spaced(tool.original().name());
    List<String> texts = new ArrayList<>(List.of(Words.spaced(tool.server()) + " " + name));
    String text = tool.original().json().string("description", "").replaceAll("\\s+", " ").strip();
    int size =
        settings.chunkChars == 0 ? text.length() : Math.max(settings.chunkChars, MIN_CHUNK_CHARS);
    for (int start = 0; ; ) {
      int end = Math.min(text.length(), start + size);
      int sentence = text.lastIndexOf(". ", end - 1) + 1;
      end = end < text.length() && sentence > start + size * 3 / 4 ? sentence : end;
      texts.add(name + ": " + text.substring(start, end));
      if (end == text.length() || texts.size() > MAX_CHUNKS) {
        // A cut may leave half of a character, which could not be stored.
        return texts.stream().map(passage -> new String(passage.getBytes(UTF_8), UTF_8)).toList();
      }
      int word = text.indexOf(' ', end - settings.overlapChars) + 1;
      start = word > start && word <= end ? word : end - settings.overlapChars;
    }
  }
}
