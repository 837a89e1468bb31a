package dev.chela.mcp.router;

import static org.assertj.core.api.Assertions.assertThat;

import dev.chela.mcp.client.catalogue.CatalogueTool;
import dev.chela.mcp.protocol.ToolDefinition;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.StringLength;

class PassagesTest {
  @Property(seed = "1", tries = 300)
  void chunkingEndsAndKeepsToItsSizeWhateverTheSettings(
      @ForAll @Chars({'a', 'b', 'c', ' ', '.', '\n'}) @StringLength(max = 600) String description,
      @ForAll @IntRange(min = -1, max = 200) int size,
      @ForAll @IntRange(min = -1, max = 400) int overlap) {
    CatalogueTool tool = new CatalogueTool("s__t", "s", ToolDefinition.of("t", description));

    List<String> passages = Passages.of(tool, new RouterSettings().chunks(size, overlap));

    assertThat(passages).hasSizeBetween(2, size <= 0 ? 2 : 5).startsWith("s t");
    assertThat(passages.subList(1, passages.size()))
        .allSatisfy(
            passage -> {
              assertThat(description.replaceAll("\\s+", " "))
                  .contains(passage.substring("t: ".length()));
              assertThat(passage.length())
                  .isLessThanOrEqualTo(3 + (size <= 0 ? 600 : Math.max(size, 50)));
            });
  }
}
