package dev.chela.mcp.client.catalogue;

import dev.chela.mcp.protocol.internal.secrets.Secrets;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Rewords a failure for a model. It works on text, since the router's index keeps failures so. Only
 * known phrases and sentences of plain words are let through, so a message that nobody foresaw
 * loses its detail rather than giving away an address.
 */
final class Causes {
  static final String PAUSE_CAUSE = " The cause: ";

  private record Rule(Pattern phrase, String wording) {
    Rule(String phrase, String wording) {
      this(Pattern.compile(phrase), wording);
    }
  }

  /** The first rule that fits is used. Those whose messages quote the server come first. */
  private static final List<Rule> RULES =
      List.of(
          new Rule("answered (HTTP \\d{3}[A-Za-z -]*)", "It answered $1"),
          new Rule("exited with code -?\\d+", "Its process $0"),
          new Rule(
              "^Cannot start .*working directory",
              "It cannot be started: its working directory does not exist"),
          new Rule(
              "^Cannot start .*(not found|not exist|No such file)",
              "It cannot be started: its program was not found"),
          new Rule(
              "^Cannot start .*(not executable|Permission denied)",
              "It cannot be started: its program is not executable"),
          new Rule("^Cannot start ", "It cannot be started"),
          new Rule(
              "No response from .*?: (Connection re(fused|set)|Connect [Tt]imeout|TLS failed|the host name is unknown|the connection was closed|its certificate (is not trusted|was refused))",
              "It cannot be reached: $1"),
          new Rule(
              "No response from |No tunnel to |Cannot send to |cannot be reached",
              "It cannot be reached"),
          new Rule("The response of .* broke off", "Its response broke off"),
          new Rule(" redirects ", "It redirects to where it cannot be followed"),
          new Rule(
              "(?:got no answer within|did not answer in) (\\d+ m?s)",
              "It gave no answer within $1"),
          new Rule(
              "(did not start and answer|was not ready) within \\d+ m?s|closed its (input|output|stream)|has stopped reading its input|ended its stream with no reply|has ended the session",
              "It $0"));

  /** Has no URL, path, host name, port or variable's value, as each needs one more sign. */
  private static final Pattern PLAIN =
      Pattern.compile("(?:[\\p{L}\\d ,;'\"()_-]|=\\*{3}|[.:?](?= |$))++");

  private Causes() {}

  static String of(String failure) {
    if (failure.startsWith("It is paused ") && failure.contains(PAUSE_CAUSE)) {
      int end = failure.indexOf(PAUSE_CAUSE) + PAUSE_CAUSE.length();
      return failure.substring(0, end) + of(failure.substring(end));
    }
    String text =
        failure
            .replaceFirst("(?s) Its last output was:.*", "")
            .replaceFirst("(?s)`(.*`|.*)", "Its process");
    for (Rule rule : RULES) {
      Matcher found = rule.phrase.matcher(text);
      if (found.find()) {
        StringBuilder wording = new StringBuilder();
        found.appendReplacement(wording, rule.wording);
        return wording.substring(found.start()).strip();
      }
    }
    String plain =
        Stream.of(
                Secrets.mask(text.replaceFirst("^\\S+://\\S+(?= needs| speaks)", "It"))
                    .split("(?<=\\.) "))
            .filter(sentence -> PLAIN.matcher(sentence).matches())
            .collect(Collectors.joining(" "));
    return plain.isBlank()
        ? "The cause is left out, since it may show where or how the server runs."
        : plain;
  }
}
