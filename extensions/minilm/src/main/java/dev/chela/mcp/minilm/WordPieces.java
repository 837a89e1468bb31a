package dev.chela.mcp.minilm;

import dev.chela.mcp.protocol.JsonObject;
import java.text.Normalizer;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.LongStream;

/** BERT's uncased tokenizer. */
final class WordPieces {
  private static final long UNKNOWN = 100;
  private static final long START = 101;
  private static final long END = 102;
  private static final int MAX_WORD_CHARS = 100;
  private static final Pattern IGNORED =
      Pattern.compile("[\\p{Mn}\\p{Cf}\\uFFFD\\p{Cc}&&[^\\t\\n\\r]]");
  private static final String ALONE = "\\p{P}\\p{Punct}\\p{IsIdeographic}";
  private static final Pattern WORD = Pattern.compile("[" + ALONE + "]|[^" + ALONE + "\\s\\p{Z}]+");

  private final JsonObject vocabulary;

  WordPieces(JsonObject vocabulary) {
    this.vocabulary = vocabulary;
  }

  /** Returns at most {@code limit} ids, with the marks for the start and the end. */
  long[] encode(String text, int limit) {
    LongStream.Builder ids = LongStream.builder().add(START);
    Matcher word =
        WORD.matcher(
            IGNORED
                .matcher(Normalizer.normalize(text.toLowerCase(Locale.ROOT), Normalizer.Form.NFD))
                .replaceAll(""));
    for (int words = 0; words < limit && word.find(); words++) {
      pieces(word.group()).forEach(ids);
    }
    return LongStream.concat(ids.build().limit(limit - 1), LongStream.of(END)).toArray();
  }

  /** Takes the longest known piece each time. */
  private LongStream pieces(String word) {
    LongStream.Builder pieces = LongStream.builder();
    for (int start = 0; start < word.length(); ) {
      Number id = null;
      int end = word.length() > MAX_WORD_CHARS ? start : word.length();
      while (end > start
          && (id = vocabulary.number((start == 0 ? "" : "##") + word.substring(start, end)))
              == null) {
        end--;
      }
      if (id == null) {
        return LongStream.of(UNKNOWN);
      }
      pieces.add(id.longValue());
      start = end;
    }
    return pieces.build();
  }
}
