package dev.chela.mcp.protocol.internal;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Keeps credentials out of messages and logs. */
public final class Secrets {
  /** What stands in for a secret. */
  public static final String MASK = "***";

  private static final Pattern SECRET_NAME =
      Pattern.compile(
          "token(?!s|iz)|secret|passw(or)?d|passphrase|credential|authorization|cookie|bearer"
              + "|(api|access|private)key|(^|[^a-z])(key|auth|pass|pwd|pat|sig|signature)$",
          Pattern.CASE_INSENSITIVE);
  private static final Pattern URL_PASSWORD = Pattern.compile("://([^/:@\\s]*):([^/\\s]+)(?=@)");
  private static final Pattern ASSIGNMENT = Pattern.compile("(?<![\\w.-])([\\w.-]++)=([^&;\\s]+)");
  private static final Pattern HEADER = Pattern.compile("(?:^|=)([\\w-]++): *(.+)");

  private static final Pattern FLAG = Pattern.compile("(?<!\\S)(--?[\\w-]++) +([^-\\s]\\S*)");

  private Secrets() {}

  /** Returns whether a variable, header, flag or parameter of this name probably holds a secret. */
  public static boolean isSecretName(String name) {
    return SECRET_NAME.matcher(name).find();
  }

  /** Masks passwords in URLs, and values under a secret-looking name, in a URL or an argument. */
  public static String mask(String text) {
    return mask(text, new ArrayList<>());
  }

  /** Masks each argument, and any that follows a secret-looking flag. */
  public static List<String> mask(List<String> command) {
    return mask(command, new ArrayList<>());
  }

  /** Returns the values that masking a command hides. */
  public static List<String> hiddenIn(List<String> command) {
    List<String> hidden = new ArrayList<>();
    mask(command, hidden);
    return hidden;
  }

  private static List<String> mask(List<String> command, List<String> hidden) {
    List<String> masked = new ArrayList<>();
    String previous = "";
    for (String argument : command) {
      if (previous.matches("--?[\\w-]+") && isSecretName(previous) && !argument.startsWith("--")) {
        hidden.add(argument);
        masked.add(MASK);
      } else {
        masked.add(mask(argument, hidden));
      }
      previous = argument;
    }
    return masked;
  }

  private static String mask(String text, List<String> hidden) {
    String masked = maskValues(URL_PASSWORD, user -> true, text, hidden);
    for (Pattern pair : List.of(HEADER, ASSIGNMENT, FLAG)) {
      masked = maskValues(pair, Secrets::isSecretName, masked, hidden);
    }
    return masked;
  }

  private static String maskValues(
      Pattern nameAndValue, Predicate<String> holdsSecret, String text, List<String> hidden) {
    StringBuilder masked = new StringBuilder();
    int copied = 0;
    Matcher pair = nameAndValue.matcher(text);
    for (int from = 0; pair.find(from); ) {
      boolean secret = holdsSecret.test(pair.group(1));
      if (secret) {
        hidden.add(pair.group(2).replaceFirst("^(Bearer|Basic) ", ""));
        masked.append(text, copied, pair.start(2)).append(MASK);
        copied = pair.end();
      }
      from = secret ? pair.end() : pair.start(2);
    }
    return masked.append(text, copied, text.length()).toString();
  }
}
