package dev.chela.mcp.schema.processor;

import static dev.chela.fuzz.Input.same;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.chela.fuzz.Input;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * Any comment gives text that can be saved, whatever its line endings, and quoted text survives.
 */
public final class JavadocFuzzer {
  private static final String[] WORDS = {
    "{@code ",
    "{@link ",
    "{@return ",
    "{@value ",
    "{@snippet :\n",
    "{@inheritDoc}",
    "{@x ",
    "}",
    "\n@param a ",
    "\n@return ",
    "\n",
    "\n\n",
    "\n- ",
    "<p>",
    "<pre>",
    "</pre>",
    "<ul>",
    "</ul>",
    "<ol>",
    "<li>",
    "<td>",
    "<br>",
    "<sup>",
    "<a",
    " href=\"http://a\"",
    " a='b'",
    ">",
    "</a>",
    "<!--",
    "-->",
    "&lt;",
    "&#",
    "&#xD83D;",
    "`",
    "\n```\n",
    "\n-- GETTER --\n",
    "a.",
    "List#add()",
    "List<B>",
    "The ",
    "😀",
    " // @highlight"
  };

  public static void fuzzerTestOneInput(byte[] data) {
    Input input = new Input(data);
    int mode = input.number();
    boolean markdown = mode % 2 == 1;
    String text = input.text(mode >= 254 ? 6000 : 400, WORDS).replace("\r", "");

    List<String> read = read(text, markdown);
    same("Line endings", read, read(text.replace("\n", "\r\n"), markdown));
    for (String prose : read) {
      same("Whole characters", prose, new String(prose.getBytes(UTF_8), UTF_8));
    }
    String words = text.replaceAll("\\p{javaWhitespace}+", " ").strip();
    String entities =
        words.codePoints().mapToObj(c -> "&#" + c + ";").collect(Collectors.joining());
    same("Entities", words, comment("<p>" + entities, false).description(""));
    String code = words.replaceAll("[{}]", "x");
    same("Code", code, comment("@param a {@code " + code + "}", markdown).parameter("a", ""));
  }

  private static List<String> read(String text, boolean markdown) {
    Comment comment = comment(text, markdown);
    return List.of(
        comment.description("inherited"),
        comment.parameter("a", ""),
        comment.returns(""),
        comment.section("GETTER").description(""));
  }

  private static Comment comment(String text, boolean markdown) {
    return new Comment(text, markdown, name -> Optional.of("5").filter(unused -> name.isEmpty()));
  }
}
