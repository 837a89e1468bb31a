package dev.chela.cli.targets;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.stream.Collectors;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ShellWordsTest {
  @Test
  void quotesAndBackslashesWorkAsInAShell() {
    assertThat(
            ShellWords.split(
                " node\t'my server.js' a\\ b \"say \\\"hi\\\" \\n\" '' --x='y z'w \\\n '|'"))
        .containsExactly("node", "my server.js", "a b", "say \"hi\" \\n", "", "--x=y zw", "|");
  }

  @Test
  void nothingIsExpanded() {
    assertThat(ShellWords.split("run $HOME ~ * a?b=1&c=2"))
        .containsExactly("run", "$HOME", "~", "*", "a?b=1&c=2");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '%',
      quoteCharacter = '`',
      textBlock =
          """
          ` `            % The command is empty
          node 'a b      % The command has a ' at character 6 that is never closed
          TOKEN=abc node % The command starts by setting a variable, but no shell runs it. Put env before it.
          a && b         % The command has a shell operator at character 3, but no shell runs it. Quote it, or write sh -c '...'.
          a 2>log        % The command has a shell operator at character 3, but no shell runs it. Quote it, or write sh -c '...'.
          """)
  void whatOnlyAShellCouldDoIsExplained(String line, String message) {
    assertThatThrownBy(() -> ShellWords.split(line)).hasMessage(message);
  }

  @Property(seed = "1", tries = 200)
  void anyQuotedWordsComeBack(@ForAll @Size(max = 5) List<String> words) {
    String quoted =
        words.stream()
            .map(word -> " '" + word.replace("'", "'\\''") + "'")
            .collect(Collectors.joining());
    assertThat(ShellWords.split("run" + quoted).subList(1, words.size() + 1)).isEqualTo(words);
  }
}
