package dev.chela.openclaw.lint;

import static dev.chela.fuzz.Input.same;

import dev.chela.fuzz.Input;
import java.util.Set;

/** Any text can be read as a pattern, a valid one stays valid in a group, and escaped text is plain. */
public final class PatternsFuzzer {
  private static final String[] WORDS = {
    "(", ")", "(?:", "(?=", "(?<!", "(?<n>", "(?i)", "[", "[^", "]", "-", "\\", "\\d", "\\b", "\\1",
    "\\p{L}", "\\u{1F600}", "\\x4", "{", "}", "{2,1}", "{1,}", "*", "+", "?", "|", "^", "$", "a"
  };

  public static void fuzzerTestOneInput(byte[] data) {
    String text = new Input(data).text(200, WORDS);

    Set<PatternSyntax.Trait> traits = PatternSyntax.of(text).keySet();
    if (!traits.contains(PatternSyntax.Trait.INVALID)) {
      same("In a group", traits, PatternSyntax.of("(?:" + text + ")*").keySet());
    }
    String escaped = text.replaceAll("[\\^$\\\\.*+?()\\[\\]{}|]", "\\\\$0");
    same("Escaped", Set.of(), PatternSyntax.of(escaped).keySet());
  }
}
