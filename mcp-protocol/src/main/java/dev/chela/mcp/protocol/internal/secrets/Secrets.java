package dev.chela.mcp.protocol.internal.secrets;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Keeps credentials out of messages and logs. A secret is known by its name, by its look, or by its
 * place in a URL. A reference such as <code>${NAME}</code> is never one.
 */
public final class Secrets {
  public static final String MASK = "***";

  private static final Pattern SECRET_NAME =
      Pattern.compile(
          "(?i)token(?!s|iz)|secret|passw(or)?d|passphrase|credential|authorization|cookie|bearer"
              + "|(api|access|private)key|(^|[^a-z])(key|auth|pass|pwd|pat|sig|signature)$");

  /** Names of things that go with a secret, such as the file that it is in. */
  private static final Pattern HARMLESS_NAME =
      Pattern.compile(
          "^PWD$|[a-z](File|Dir|Error|Exception)$|(?i:[_.-](file|dir|ttl|timeout|limit|type)$"
              + "|(token|authorization)[_.-]?(ur[il]|endpoint)$)");

  /** Names of values that look random and are no secret. */
  private static final Pattern IDENTIFIER_NAME =
      Pattern.compile("[a-z]I[dD]s?$|(?i:(^|[_.-])(ids?|sha\\d*|commit|rev|ref|version|digest)$)");

  private static final Pattern HARMLESS_VALUE =
      Pattern.compile(
          "(?i)true|false|none|oauth|(~|\\.|[a-z]:)?[/\\\\].*\\.(json|pem|key|p12|txt)");
  private static final Pattern ONLY_REFERENCES =
      Pattern.compile("(?i:(?:Bearer|Basic|Token) )?(?:\\$\\{[A-Z_][A-Z0-9_]*+}:?)*+");

  /** Each has a name as its first group and a value as its second. */
  private static final List<Pattern> PAIRS =
      List.of(
          Pattern.compile("(?:^|=)([\\w-]++): *(.+)"),
          Pattern.compile("(?<![\\w.-])([\\w.-]++)=([^&;\\s]+)"),
          Pattern.compile("(?<!\\S)(--?[\\w-]++) +([^-\\s]\\S*)"),
          Pattern.compile("[\"']([\\w-]++)[\"']\\s*+:\\s*+[\"']((?:[^\"'\\\\]|\\\\.)++)"));

  /** Each has a secret as its first group. */
  private static final List<Pattern> PLACES =
      List.of(
          Pattern.compile("://[^/:@\\s]*+:([^/\\s]+)@"),
          // A user's name with no password is a token, except where it is the usual way to log in.
          Pattern.compile("(?<!ssh|sql|postgres)://([^/:@\\s]++)@"),
          Pattern.compile("[?&]code=([^&#\\s]++)"),
          Pattern.compile("\\bBearer ((?=[\\w.~+/-]{0,40}\\d)[\\w.~+/=-]{8,}+)"),
          SecretLooks.ISSUED);

  /** How pip, uv and npm pin a package in a {@code git+https} URL. */
  private static final Pattern COMMIT = Pattern.compile("[@#][0-9a-f]{7,40}+(?=#|$)");

  /** Its group is what follows the host. */
  private static final Pattern URL =
      Pattern.compile("(?i)(?:http|ws)s?://[^/?#\\s]*+([^\\s\"'`<>()]*+)");

  /** A part of a path, or a parameter's value. */
  private static final Pattern URL_PART =
      Pattern.compile("(?:(?<=[?&#])[\\w.-]++=(?!=)|(?<=[/?&#]))([^/?&#]++)");

  /** Parts of a path that announce a secret in the next part. */
  private static final Pattern BEFORE_SECRET =
      Pattern.compile("(?i)[skt]|(api[_-]?)?keys?|tokens?|secrets?|(web)?hooks?");

  private static final Pattern ENDPOINT = Pattern.compile("mcp|sse|messages?|introspect|v\\d");

  private final String text;
  private final List<String> hidden;
  private final BitSet covered = new BitSet();

  private Secrets(String text, List<String> hidden) {
    this.text = text;
    this.hidden = hidden;
  }

  /** Returns whether a variable, header, flag or parameter of this name probably holds a secret. */
  public static boolean isSecretName(String name) {
    return SECRET_NAME.matcher(name).find() && !HARMLESS_NAME.matcher(name).find();
  }

  /** Returns whether the whole of a named value is probably a secret, by its name or its look. */
  public static boolean isSecret(String name, String value) {
    if (name.equals("PWD")) {
      // PWD is the working folder in an environment, but a password in a connection string.
      return !value.matches("(/|[A-Za-z]:\\\\).*") && !isReference(value);
    }
    return isSecretName(name)
        ? !HARMLESS_VALUE.matcher(value).matches() && !isReference(value)
        : SecretLooks.isKey(value) && !IDENTIFIER_NAME.matcher(name).find();
  }

  /** Masks the secrets in a URL, an argument or a message. */
  public static String mask(String text) {
    return mask(text, new ArrayList<>());
  }

  /** Masks each argument, and any that follows a secret-looking flag. */
  public static List<String> mask(List<String> command) {
    return mask(command, new ArrayList<>());
  }

  /** Returns the values that masking a command hides, the longest first. */
  public static List<String> hiddenIn(List<String> command) {
    List<String> hidden = new ArrayList<>();
    var unused = mask(command, hidden);
    hidden.sort(Comparator.comparing(String::length).reversed());
    return hidden;
  }

  /** Masks text, and adds what it hides to {@code hidden}. */
  public static String mask(String text, List<String> hidden) {
    return new Secrets(text, hidden).masked();
  }

  private static List<String> mask(List<String> command, List<String> hidden) {
    List<String> masked = new ArrayList<>();
    String previous = "";
    for (String argument : command) {
      boolean isFlagsValue = previous.matches("--?[\\w-]+") && !argument.startsWith("--");
      Secrets secrets = new Secrets(argument, hidden);
      if (isSecret(isFlagsValue ? previous : "", argument)) {
        secrets.cover(0, argument.length());
      }
      masked.add(secrets.masked());
      previous = argument;
    }
    return masked;
  }

  private static boolean isReference(String text) {
    return ONLY_REFERENCES.matcher(text).matches();
  }

  private String masked() {
    for (Pattern pattern : PAIRS) {
      Matcher pair = pattern.matcher(text);
      for (int from = 0; pair.find(from); ) {
        boolean isSecret = isSecret(pair.group(1), pair.group(2));
        if (isSecret) {
          cover(pair.start(2), pair.end(2));
        }
        from = isSecret ? pair.end() : pair.start(2);
      }
    }
    for (Pattern pattern : PLACES) {
      for (Matcher place = pattern.matcher(text); place.find(); ) {
        cover(place.start(1), place.end(1));
      }
    }
    for (Matcher url = URL.matcher(text); url.find(); ) {
      Matcher commit = COMMIT.matcher(text).region(url.start(1), url.end(1));
      if (text.startsWith("git+", url.start() - 4) && commit.find()) {
        coverUrl(url.start(1), commit.start());
        coverUrl(commit.end(), url.end(1));
      } else {
        coverUrl(url.start(1), url.end(1));
      }
    }
    StringBuilder masked = new StringBuilder();
    int copied = 0;
    for (int at = covered.nextSetBit(0); at >= 0; at = covered.nextSetBit(copied)) {
      masked.append(text, copied, at).append(MASK);
      copied = covered.nextClearBit(at);
    }
    return masked.append(text, copied, text.length()).toString();
  }

  /** Nothing names a secret in a path, so a part is shown only if it reads as words. */
  private void coverUrl(int start, int end) {
    // The sentence around a URL may go on.
    while (end > start && ".,:;!]".indexOf(text.charAt(end - 1)) >= 0) {
      end--;
    }
    boolean isAnnounced = false;
    for (Matcher part = URL_PART.matcher(text).region(start, end); part.find(); ) {
      String value = part.group(1);
      boolean isInPath = text.charAt(part.start() - 1) == '/';
      if ((isAnnounced && isInPath && !ENDPOINT.matcher(value).matches())
          || !SecretLooks.readsAsWords(value.replaceAll("\\$\\{\\w++}|%\\p{XDigit}{2}", "-"))) {
        cover(part.start(1), part.end());
      }
      isAnnounced = isInPath && BEFORE_SECRET.matcher(value).matches();
    }
  }

  private void cover(int start, int end) {
    String secret = text.substring(start, end);
    if (!isReference(secret) && !secret.equals(MASK)) {
      covered.set(start, end);
      hidden.add(secret.replaceFirst("^(Bearer|Basic|Token) ", ""));
    }
  }
}
