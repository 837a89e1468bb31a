package dev.chela.cli.console;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Text in columns, the last of which wraps and keeps its line breaks. No cell can move the cursor
 * or start a row.
 */
public final class Table {
  private static final int WIDTH = 100;
  private static final int MAX_COLUMN = 50;

  private final List<List<String>> rows = new ArrayList<>();

  public Table row(String... cells) {
    return nested(0, cells);
  }

  /** Adds a row whose first cell is indented. */
  public Table nested(int depth, String... cells) {
    List<String> row = new ArrayList<>(Stream.of(cells).map(Console::oneLine).toList());
    row.set(0, "  ".repeat(depth) + row.get(0));
    row.set(cells.length - 1, cells[cells.length - 1].strip());
    rows.add(row);
    return this;
  }

  /** Returns the lines, each with its line break. */
  public String render(int indent) {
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
      for (String paragraph : row.get(widths.length).split("\\R", -1)) {
        for (String word : Console.oneLine(paragraph).split(" ", -1)) {
          if (line.length() > margin && line.length() + word.length() > WIDTH && !word.isEmpty()) {
            endLine(line, margin, text);
          }
          line.append(word).append(' ');
        }
        endLine(line, margin, text);
      }
    }
    return text.toString();
  }

  private static void endLine(StringBuilder line, int margin, StringBuilder text) {
    text.append(line.toString().stripTrailing()).append('\n');
    line.replace(0, line.length(), " ".repeat(margin));
  }
}
