package dev.chela.openclaw.cli;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Text in columns, the last of which wraps. No cell can move the cursor or start a row. */
final class Table {
  private static final int WIDTH = 100;
  private static final int MAX_COLUMN = 50;

  private final List<List<String>> rows = new ArrayList<>();

  Table row(String... cells) {
    rows.add(Stream.of(cells).map(Console::oneLine).toList());
    return this;
  }

  /** Returns the lines, each with its line break. */
  String render(int indent) {
    int[] widths = new int[rows.isEmpty() ? 0 : rows.get(0).size() - 1];
    for (List<String> row : rows) {
      for (int i = 0; i < widths.length; i++) {
        widths[i] = Math.max(widths[i], Math.min(row.get(i).length(), MAX_COLUMN));
      }
    }
    StringBuilder text = new StringBuilder();
    for (List<String> row : rows) {
      StringBuilder line = new StringBuilder(" ".repeat(indent));
      int margin = indent;
      for (int i = 0; i < widths.length; i++) {
        margin += widths[i] + 2;
        line.append(row.get(i));
        line.append(" ".repeat(Math.max(2, margin - line.length())));
      }
      for (String word : row.get(widths.length).split(" ", -1)) {
        if (line.length() > margin && line.length() + word.length() > WIDTH && !word.isEmpty()) {
          text.append(line.toString().stripTrailing()).append('\n');
          line = new StringBuilder(" ".repeat(margin));
        }
        line.append(word).append(' ');
      }
      text.append(line.toString().stripTrailing()).append('\n');
    }
    return text.toString();
  }
}
