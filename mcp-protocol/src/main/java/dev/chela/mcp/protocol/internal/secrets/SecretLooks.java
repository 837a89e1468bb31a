package dev.chela.mcp.protocol.internal.secrets;

import java.util.regex.Pattern;

/** Tells keys from words and numbers. */
final class SecretLooks {
  /** Keys that their issuers mark with a prefix, JSON Web Tokens, and private keys. */
  static final Pattern ISSUED =
      Pattern.compile(
          "(?<![\\w-])("
              + "(?:[sr]k_(?:live|test)_|whsec_|gh[pousr]_|github_pat_|glpat-|xox[abeprs]-|xapp-"
              + "|lin_api_|shp(?:at|ss)_|dop_v1_|sbp_|tvly-|pplx-|ya29\\.)[\\w-]++"
              + "|(?:sk-|AIza|pypi-Ag)[\\w-]{20,}+"
              + "|(?:hf|npm|ntn|gsk|r8)_\\p{Alnum}{30,}+"
              + "|A[KS]IA[A-Z0-9]{16}\\b"
              + "|(?:eyJ|SG\\.)[\\w-]{8,}+\\.[\\w-]{8,}+(?:\\.[\\w-]++)*+"
              + "|-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----[^-]*+(?:-----END [A-Z ]++-----)?"
              + ")");

  private static final Pattern KEY = Pattern.compile("[\\w+][\\w+/-]{19,}+={0,2}");
  private static final Pattern SEPARATORS = Pattern.compile("\\P{Alnum}+");

  /** Something short, a version, or words in camel case that may end in a small number. */
  private static final Pattern WORD =
      Pattern.compile(
          ".{0,3}|\\d{4,5}|[A-Z]{4,5}|v\\d++[a-z]{0,5}\\d?"
              + "|[A-Z]{0,4}[a-z]{2,20}+(?:[A-Z]{1,4}[a-z]{2,20}+)*+\\d{0,2}");

  private static final Pattern UNPRONOUNCEABLE = Pattern.compile("[a-z&&[^aeiouy]]{6}");

  private SecretLooks() {}

  /** Returns whether a value is long and random, as a key in hexadecimal or Base64 is. */
  static boolean isKey(String value) {
    return KEY.matcher(value).matches()
        && value.chars().distinct().count() >= 8
        && SEPARATORS
            .splitAsStream(value)
            .anyMatch(
                piece -> piece.length() >= 12 && !isWord(piece.replaceFirst("(?<!\\d)\\d++$", "")));
  }

  /** Returns whether text is made of words and small numbers, or is too short to be a key. */
  static boolean readsAsWords(String text) {
    return text.length() < 6 || SEPARATORS.splitAsStream(text).allMatch(SecretLooks::isWord);
  }

  private static boolean isWord(String piece) {
    return WORD.matcher(piece).matches() && !UNPRONOUNCEABLE.matcher(piece).find();
  }
}
