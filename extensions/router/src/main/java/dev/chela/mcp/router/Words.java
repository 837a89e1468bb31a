package dev.chela.mcp.router;

import java.text.Normalizer;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.tartarus.snowball.ext.EnglishStemmer;

/** Cuts names and prose into the terms that are searched by. */
final class Words {
  private static final Pattern HUMP =
      Pattern.compile("(?<=[\\p{Ll}\\d])(?=\\p{Lu})|(?<=\\p{Lu})(?=\\p{Lu}\\p{Ll}{2})|[_./-]+");
  private static final String UNSPACED = "\\p{IsHan}\\p{IsHiragana}\\p{IsKatakana}\\p{IsThai}";
  private static final Pattern WORD =
      Pattern.compile("([" + UNSPACED + "]+)|[\\p{L}\\p{M}\\p{N}&&[^" + UNSPACED + "]]+");

  /** English grammar, and the courtesies that a request is wrapped in. */
  private static final Set<String> STOP_WORDS =
      Set.of(
          """
          a about also am an and any are as at be been but by can could d did do does for from had has
          have he help her hi his how i if in into is it its just know let like ll m me might my need no
          not of on or our please re really s she should so some such t tell thank thanks that the their
          them then there these they this those to us ve very want was we were what when where which who
          why will with would you your"""
              .split("\\s+"));

  private Words() {}

  /** Returns a name such as {@code appTable_search} with spaces between its words. */
  static String spaced(String name) {
    return HUMP.matcher(name).replaceAll(" ").strip();
  }

  /** Returns a text's stems. A script without spaces gives each pair of characters. */
  static List<String> terms(String text) {
    List<String> terms = new ArrayList<>();
    EnglishStemmer stemmer = new EnglishStemmer();
    Matcher word = WORD.matcher(Normalizer.normalize(text, Normalizer.Form.NFKC));
    while (word.find()) {
      String found = word.group();
      if (word.group(1) != null) {
        for (int i = 0; i == 0 || i + 1 < found.length(); i++) {
          terms.add(found.substring(i, Math.min(i + 2, found.length())));
        }
        continue;
      }
      String lower = found.toLowerCase(Locale.ROOT);
      // People write both "github" and "git hub" for GitHub.
      String parts =
          lower.regionMatches(1, found, 1, found.length() - 1)
              ? ""
              : spaced(found).toLowerCase(Locale.ROOT);
      for (String part :
          parts.contains(" ") ? (lower + " " + parts).split(" ", -1) : new String[] {lower}) {
        if (!STOP_WORDS.contains(part)) {
          stemmer.setCurrent(part);
          stemmer.stem();
          terms.add(stemmer.getCurrent());
        }
      }
    }
    return terms;
  }
}
