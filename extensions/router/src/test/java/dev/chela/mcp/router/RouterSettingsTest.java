package dev.chela.mcp.router;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class RouterSettingsTest {
  @Test
  void aChangeGivesACopyThatKeepsTheOtherSettings() {
    RouterSettings original =
        new RouterSettings()
            .hits(7)
            .minScore(0.5)
            .schemas(true)
            .chunks(90, 9)
            .versions(name -> "old");

    RouterSettings changed = original.hits(3);

    assertThat(original.hits).isEqualTo(7);
    assertThat(changed.hits).isEqualTo(3);
    assertThat(changed).usingRecursiveComparison().ignoringFields("hits").isEqualTo(original);
    assertThat(Index.version("docs", original))
        .isNotEqualTo(Index.version("docs", original.versions(name -> "new")));
  }
}
