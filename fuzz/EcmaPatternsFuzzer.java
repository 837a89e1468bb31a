package dev.chela.mcp.schema.internal.patterns;

import static dev.chela.fuzz.Input.same;

import dev.chela.fuzz.Input;
import dev.chela.mcp.schema.DeclarationException;
import java.util.Set;
import java.util.regex.Pattern;

/** A schema's pattern is compiled or refused by name, and any text matches its own escapes. */
public final class EcmaPatternsFuzzer {
  private static final String[] WORDS = {
    "(", ")", "(?:", "(?<=", "(?!", "(?<a>", "(?i-s:", "[", "[^", "]", "-", "|", "*", "+?", "{2,}",
    "{,", "}", "\\", "\\1", "\\k<a>", "\\p{L}", "\\u{", "\\ud83d", "\\b", "\\S", "^", "$", "😀"
  };

  public static void fuzzerTestOneInput(byte[] data) {
    String text = new Input(data).text(500, WORDS);
    try {
      EcmaPattern.compile(text).matcher(new MeteredText(text)).find();
    } catch (DeclarationException | MeteredText.Exhausted | StackOverflowError e) {
      // The validator words each of these.
    }
    Set<EcmaPattern.Trait> traits = EcmaPattern.traits(text).keySet();
    if (!traits.contains(EcmaPattern.Trait.INVALID) && text.length() < 100) {
      same("In a group", traits, EcmaPattern.traits("(?:" + text + ")*").keySet());
    }
    StringBuilder escaped = new StringBuilder("^");
    text.codePoints().forEach(one -> escaped.append("\\u{" + Integer.toHexString(one) + "}"));
    Pattern itself = EcmaPattern.compile(escaped + "$");
    same("It matches itself", true, itself.matcher(text).find());
    same("It matches no more", false, itself.matcher(text + "\n").find());
  }
}
