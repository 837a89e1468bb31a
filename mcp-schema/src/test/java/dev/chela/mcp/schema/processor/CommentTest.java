package dev.chela.mcp.schema.processor;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Optional;
import org.junit.jupiter.api.Test;

/** Comments that must not crash or stall the compiler. */
class CommentTest {
  @Test
  void inlineTagsThatNestTooDeepStayAsTheyAre() {
    assertThat(prose("{@x ".repeat(5000) + "a" + "}".repeat(5000), false))
        .isEqualTo("{@x ".repeat(4968) + "a" + "}".repeat(4968));
  }

  @Test
  void longRunsOfAttributesAndPackagesNeedNoStack() {
    assertThat(prose("<a" + " a='b'".repeat(5000) + ">x", false)).isEqualTo("x");
    assertThat(prose("{@link " + "a.".repeat(5000) + "B}", false)).isEqualTo("B");
  }

  @Test
  void backticksThatAreNeverClosedAreText() {
    String ticks = "`".repeat(20_000) + "x".repeat(20_000);

    assertThat(prose(ticks + " {@code a} `{@code b}`", true)).isEqualTo(ticks + " a `{@code b}`");
  }

  private static String prose(String text, boolean markdown) {
    return new Comment(text, markdown, name -> Optional.empty()).description("");
  }
}
