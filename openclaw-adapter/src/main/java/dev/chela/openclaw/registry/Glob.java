package dev.chela.openclaw.registry;

/** Patterns in which a star stands for any text, and nothing else is special. */
public final class Glob {
  private Glob() {}

  /** Returns whether a glob matches the whole of a text. */
  public static boolean matches(String glob, String text) {
    String[] parts = glob.split("\\*", -1);
    int last = parts.length - 1;
    if (last == 0 || !text.startsWith(parts[0])) {
      return glob.equals(text);
    }
    int at = parts[0].length();
    for (int i = 1; i < last; i++) {
      at = text.indexOf(parts[i], at);
      if (at < 0) {
        return false;
      }
      at += parts[i].length();
    }
    return text.endsWith(parts[last]) && text.length() - parts[last].length() >= at;
  }
}
