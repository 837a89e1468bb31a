package dev.chela.mcp.router;

import dev.chela.mcp.protocol.internal.spelling.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import opennlp.tools.stemmer.snowball.SnowballStemmer;

/** Reduces names and prose to the stems that are searched by. */
final class SearchTerms {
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

  private SearchTerms() {}

  static List<String> of(String text) {
    List<String> terms = new ArrayList<>();
    SnowballStemmer stemmer = new SnowballStemmer(SnowballStemmer.ALGORITHM.ENGLISH);
    for (String found : Words.of(text)) {
      String lower = found.toLowerCase(Locale.ROOT);
      // People write both "github" and "git hub" for GitHub.
      String parts =
          lower.regionMatches(1, found, 1, found.length() - 1)
              ? ""
              : Words.spaced(found).toLowerCase(Locale.ROOT);
      for (String part :
          parts.contains(" ") ? (lower + " " + parts).split(" ", -1) : new String[] {lower}) {
        if (!STOP_WORDS.contains(part)) {
          terms.add(stemmer.stem(part).toString());
        }
      }
    }
    return terms;
  }
}
