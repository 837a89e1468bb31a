package dev.chela.mcp.protocol.internal.spelling;

import java.util.Collection;
import java.util.Locale;

/** Finds the name that was probably meant. */
public final class Spelling {
  private static final int MAX_LENGTH = 128;

  private Spelling() {}

  /** Returns {@code " Did you mean \"x\"?"}, or an empty string if no name is close. */
  public static String suggestion(String given, Collection<String> names) {
    if (given.length() > MAX_LENGTH) {
      return "";
    }
    String wanted = fold(given);
    String best = null;
    int bestDistance = Math.max(1, wanted.length() / 3) + 1;
    for (String name : names) {
      String candidate = fold(name);
      int distance = Math.abs(candidate.length() - wanted.length());
      if (distance < bestDistance) {
        distance = distance(wanted, candidate);
      }
      // Replacing every letter of a short name is no misspelling.
      if (distance < bestDistance && distance < Math.max(wanted.length(), candidate.length())) {
        best = name;
        bestDistance = distance;
      }
    }
    return best == null ? "" : " Did you mean \"" + best + "\"?";
  }

  private static String fold(String name) {
    return name.toLowerCase(Locale.ROOT).replace("_", "").replace("-", "");
  }

  /** Counts the insertions, deletions, replacements and swaps that turn one text into another. */
  private static int distance(String a, String b) {
    int[][] edits = new int[a.length() + 1][b.length() + 1];
    for (int i = 0; i <= a.length(); i++) {
      for (int j = 0; j <= b.length(); j++) {
        if (i == 0 || j == 0) {
          edits[i][j] = i + j;
          continue;
        }
        int least = edits[i - 1][j - 1] + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
        least = Math.min(least, Math.min(edits[i - 1][j], edits[i][j - 1]) + 1);
        if (i > 1
            && j > 1
            && a.charAt(i - 1) == b.charAt(j - 2)
            && a.charAt(i - 2) == b.charAt(j - 1)) {
          least = Math.min(least, edits[i - 2][j - 2] + 1);
        }
        edits[i][j] = least;
      }
    }
    return edits[a.length()][b.length()];
  }
}
