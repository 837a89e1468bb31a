package dev.chela.cli.targets;

import dev.chela.cli.ChelaException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Splits a command line by a POSIX shell's quoting rules. Nothing is expanded. */
public final class ShellWords {
  private static final Pattern OPERATOR = Pattern.compile("[|&;]+|[0-9]?[<>].*");
  private static final Pattern ASSIGNMENT = Pattern.compile("[A-Za-z_]\\w*=");

  private final String line;
  private int position;

  private ShellWords(String line) {
    this.line = line;
  }

  /** Returns at least one word. No message quotes the line, which may hold a secret. */
  public static List<String> split(String line) {
    List<String> words = new ShellWords(line).words();
    if (words.isEmpty() || words.get(0).isBlank()) {
      throw new ChelaException("The command is empty");
    } else if (ASSIGNMENT.matcher(words.get(0)).lookingAt()) {
      throw new ChelaException(
          "The command starts by setting a variable, but no shell runs it. Put env before it.");
    }
    return words;
  }

  private List<String> words() {
    List<String> words = new ArrayList<>();
    while (position < line.length()) {
      if (line.startsWith("\\\n", position)) {
        position += 2;
      } else if (isSeparator()) {
        position++;
      } else {
        int start = position;
        words.add(word());
        if (OPERATOR.matcher(line).region(start, position).matches()) {
          throw new ChelaException(
              "The command has a shell operator at character "
                  + (start + 1)
                  + ", but no shell runs it. Quote it, or write sh -c '...'.");
        }
      }
    }
    return words;
  }

  private String word() {
    StringBuilder word = new StringBuilder();
    while (position < line.length() && !isSeparator()) {
      char c = line.charAt(position++);
      if (c == '\'' || c == '"') {
        quoted(c, word);
      } else if (c == '\\' && position < line.length()) {
        escaped(word);
      } else {
        word.append(c);
      }
    }
    return word.toString();
  }

  private void quoted(char quote, StringBuilder word) {
    int opened = position;
    while (position < line.length()) {
      char c = line.charAt(position++);
      if (c == quote) {
        return;
      } else if (c == '\\' && quote == '"' && nextIsOneOf("$`\"\\\n")) {
        escaped(word);
      } else {
        word.append(c);
      }
    }
    throw new ChelaException(
        "The command has a " + quote + " at character " + opened + " that is never closed");
  }

  private void escaped(StringBuilder word) {
    char c = line.charAt(position++);
    if (c != '\n') {
      word.append(c);
    }
  }

  private boolean isSeparator() {
    return nextIsOneOf(" \t\r\n");
  }

  private boolean nextIsOneOf(String characters) {
    return position < line.length() && characters.indexOf(line.charAt(position)) >= 0;
  }

  /** Returns a word as it has to be typed in a shell. */
  public static String quote(String word) {
    return word.matches("[\\w./:@%+=,-]+") ? word : "'" + word.replace("'", "'\\''") + "'";
  }
}
