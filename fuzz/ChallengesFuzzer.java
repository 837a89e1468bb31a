package dev.chela.mcp.oauth;

import static dev.chela.fuzz.Input.same;

import dev.chela.fuzz.Input;
import java.util.Map;

/** A Bearer challenge is found among any others, and no value can break out of its quotes. */
public final class ChallengesFuzzer {
  private static final String[] WORDS = {
    "Bearer ", "Basic ", "bearer", "scope=", "error", "=", "==", "\"", "\\", ", ", "\t", "\r\n", "é"
  };

  public static void fuzzerTestOneInput(byte[] data) {
    Input input = new Input(data);
    String space = new String[] {"", " ", "\t "}[input.number() % 3];
    String text = input.text(4000, WORDS);
    same("No empty scope", false, Challenge.parse(text).scopes().contains(""));

    String header = new Challenge(Map.of("scope", text)).format();
    same("Printable", true, header.chars().allMatch(c -> c >= ' ' && c <= '~'));
    Challenge sent = Challenge.parse(header);
    same("One parameter", 1, sent.parameters().size());
    same("Round trip", header, sent.format());

    String quoted = space + "=" + space + '"' + text.replaceAll("[\"\\\\]", "\\\\$0") + '"' + space;
    String token = text.replaceAll("[^\\w.~+/-]", "");
    String token68 = token.isEmpty() ? "" : token + "=".repeat(text.length() % 3);
    String others = "Basic error" + quoted + ", Negotiate " + token68 + space + ",, DPoP a=b,";
    same(
        "Among others",
        Map.of("scope", text, "t", "x" + token),
        Challenge.parse(others + "bEARER Scope" + quoted + ",t=x" + token + "," + others)
            .parameters());
    same(
        "A token is no scheme",
        Map.of(),
        Challenge.parse("Negotiate " + token68 + space + ", scope=a").parameters());
  }
}
