package dev.chela.cli.lint;

import static org.assertj.core.api.Assertions.assertThat;

import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.ToolDefinition;
import java.util.List;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReviewTest {
  private static final String CLEAR = "Returns tomorrow's forecast for a city.";

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      get_user  | ''                             | warning no-description
      get_user  | Gets the user.                 | warning vague-description
      getUser   | TODO                           | warning vague-description
      get_user  | Gets a user by e-mail address. | ''
      weather   | 获取天气                        | ''
      weather   | Прогноз погоды                 | ''
      user.get  | Finds one by e-mail address.   | error tool-name
      3d_render | Draws a scene.                 | warning tool-name
      """)
  void namesAndDescriptionsAreJudged(String name, String description, String expected) {
    assertThat(rules(ToolDefinition.of(name, description))).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ' ',
      textBlock =
          """
      ^[a-z\\d_.-]{1,8}(?:a|\\.)+?$ ''
      \\(?=a[(?!\\b]\\\\p ''
      (?<year>\\d{4})\\/\\u{1F600} ''
      [\\uD83D\\uDE00-\\uD83D\\uDE4F] ''
      ^(?!\\.)a error
      (?<=a)b error
      ^[\\p{L}]+$ error
      [a[\\]] error
      (a)\\1 warning
      \\ba warning
      (?i)a error
      a++ error
      \\Aa\\z error
      https\\: error
      a\\-b error
      [\\w-.] error
      [z-a] error
      (a error
      {a} error
      """)
  void patternsAreJudged(String pattern, String level) {
    JsonObject schema =
        JsonObject.of(
            "type",
            "object",
            "properties",
            JsonObject.of("city", JsonObject.of("pattern", pattern)));
    assertThat(rules(ToolDefinition.of("weather", CLEAR).withInputSchema(schema)))
        .isEqualTo(level.isEmpty() ? "" : level + " pattern");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      find     | Searches all notes by text. | lookup     | Search all the notes by text | warning similar-tools
      get_gold | Quotes gold in dollars per ounce at the close of the last London trading day. | get_tin | Quotes tin in dollars per ounce at the close of the last London trading day. | ''
      lunar    | 根据农历时间获取八字信息       | solar      | 根据阳历时间获取八字信息        | ''
      get_user | Finds one by e-mail.        | getUser    | Reads the signed-in account. | warning similar-names
      get_user | Finds one by e-mail.        | get_user   | Reads the signed-in account. | error duplicate-name
      """)
  void lookalikesAreFound(
      String first, String firstText, String second, String secondText, String expected) {
    assertThat(rules(ToolDefinition.of(first, firstText), ToolDefinition.of(second, secondText)))
        .isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource({
    "50, ''",
    "51, warning too-many-tools",
    "128, warning too-many-tools",
    "129, error too-many-tools"
  })
  void toolsAreCounted(int count, String expected) {
    assertThat(
            rules(
                IntStream.range(0, count)
                    .mapToObj(i -> ToolDefinition.of("t" + i, "Reads sensor " + i))
                    .toArray(ToolDefinition[]::new)))
        .isEqualTo(expected);
  }

  @Test
  void manyCopiesAreOneFinding() {
    Review review =
        review(
            IntStream.range(0, 40).mapToObj(i -> ToolDefinition.of("t" + i, CLEAR)).toList(), "");
    assertThat(review.findings())
        .extracting(Finding::subject)
        .containsExactly("t0, t1, t2, t3, t4, t5, t6, t7 and 32 more");
  }

  @Test
  void textThatAHostCutsIsReported() {
    assertThat(
            review(List.of(ToolDefinition.of("a", "b".repeat(2048))), "c".repeat(2049)).findings())
        .extracting(Finding::problem)
        .containsExactly(
            "Its instructions have 2049 characters, and Claude Code keeps only the first 2048.");
  }

  @Property(tries = 50, seed = "1")
  void moreTextNeverCostsLess(@ForAll String name, @ForAll String description) {
    Review review =
        review(
            List.of(
                ToolDefinition.of(name, description),
                ToolDefinition.of("x" + name, description + "more")),
            "");
    assertThat(review.costs()).extracting(Review.Cost::tool).containsExactly("x" + name, name);
  }

  private static Review review(List<ToolDefinition> tools, String instructions) {
    return Review.of(tools, instructions, List.of());
  }

  private static String rules(ToolDefinition... tools) {
    return String.join(
        ", ",
        review(List.of(tools), "").findings().stream()
            .map(finding -> finding.level() + " " + finding.rule())
            .toList());
  }
}
