package dev.chela.mcp.protocol.internal.spelling;

import java.text.Normalizer;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Cuts names and prose into words. */
public final class Words {
  private static final Pattern HUMP =
      Pattern.compile("(?<=[\\p{Ll}\\d])(?=\\p{Lu})|(?<=\\p{Lu})(?=\\p{Lu}\\p{Ll}{2})|[_./-]+");
  private static final String UNSPACED = "\\p{IsHan}\\p{IsHiragana}\\p{IsKatakana}\\p{IsThai}";
  private static final Pattern WORD =
      Pattern.compile("([" + UNSPACED + "]+)|[\\p{L}\\p{M}\\p{N}&&[^" + UNSPACED + "]]+");

  private Words() {}

  /** Returns a name such as {@code appTable_search} with spaces between its words. */
  public static String spaced(String name) {
    return HUMP.matcher(name).replaceAll(" ").strip();
  }

  /** Returns a text's words. A script without spaces gives each pair of characters. */
  public static List<String> of(String text) {
    List<String> words = new ArrayList<>();
    Matcher word = WORD.matcher(Normalizer.normalize(text, Normalizer.Form.NFKC));
    while (word.find()) {
      String found = word.group();
      int length = word.group(1) == null ? found.length() : Math.min(2, found.length());
      for (int i = 0; i + length <= found.length(); i++) {
        words.add(found.substring(i, i + length));
      }
    }
    return words;
  }
}
