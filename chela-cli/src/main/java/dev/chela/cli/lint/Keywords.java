package dev.chela.cli.lint;

import dev.chela.mcp.protocol.internal.spelling.Words;
import java.util.HashSet;
import java.util.Locale;
import java.util.Set;

/** Reduces names and prose to the words that carry meaning, so that they can be compared. */
final class Keywords {
  private static final Set<String> FILLER =
      Set.of(
          "a an the this that it is of to for and use used tool function method parameter param argument"
              .split(" "));

  private Keywords() {}

  static Set<String> of(String text) {
    Set<String> words = new HashSet<>();
    for (String found : Words.of(Words.spaced(text).replaceAll("\\d+", " $0 "))) {
      String word = found.toLowerCase(Locale.ROOT);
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
