package dev.chela.cli.lint;

import java.util.HashSet;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reduces names and prose to the words that carry meaning, so that they can be compared. */
final class Words {
  /** Splits camelCase too. Scripts that are written without spaces count by pairs of characters. */
  private static final Pattern WORD =
      Pattern.compile(
          "[A-Z]+s?(?![a-z])|[A-Z]?[a-z]+|[0-9]+|([\\p{IsHan}\\p{IsHiragana}\\p{IsKatakana}\\p{IsThai}])|[\\p{L}\\p{M}&&[^\\p{ASCII}]]+");

  private static final Set<String> FILLER =
      Set.of(
          "a",
          "an",
          "the",
          "this",
          "that",
          "it",
          "is",
          "of",
          "to",
          "for",
          "and",
          "use",
          "used",
          "tool",
          "function",
          "method",
          "parameter",
          "param",
          "argument");

  private Words() {}

  static Set<String> of(String text) {
    Set<String> words = new HashSet<>();
    for (Matcher found = WORD.matcher(text); found.find(); ) {
      int end = found.start(1) < 0 ? found.end() : Math.min(found.end() + 1, text.length());
      String word = text.substring(found.start(), end).toLowerCase(Locale.ROOT);
      if (!FILLER.contains(word)) {
        words.add(stem(word));
      }
    }
    return words;
  }

  /** Makes "searches" equal "search", and "notes" equal "note". */
  private static String stem(String word) {
    return dropLast('e', dropLast('s', word));
  }

  private static String dropLast(char letter, String word) {
    int last = word.length() - 1;
    return last > 1 && word.charAt(last) == letter ? word.substring(0, last) : word;
  }

  static Set<String> without(Set<String> words, Set<String> others) {
    Set<String> rest = new HashSet<>(words);
    rest.removeAll(others);
    return rest;
  }
}
