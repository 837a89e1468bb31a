package dev.chela.openclaw.config;

import static java.util.Objects.requireNonNull;

import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.openclaw.config.Json5.Member;
import dev.chela.openclaw.config.Json5.Node;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Changes one value in JSON5 text, and no byte that it need not. What it writes is strict JSON, and
 * removing a member undoes adding it.
 */
final class Json5Editor {
  private final String text;
  private final Node root;

  private Json5Editor(String text) {
    this.text = text;
    root = Json5.root(text, "The edited text");
  }

  /** Returns the text with a value at a path. Objects on the way are made as needed. */
  static String put(String text, List<String> path, @Nullable Object value) {
    Json5Editor editor = new Json5Editor(text);
    Node node = editor.root;
    for (int i = 0; i < path.size(); i++) {
      Member member = node.member(path.get(i));
      if (!(node.value() instanceof JsonObject)) {
        return editor.replace(node, nested(path.subList(i, path.size()), value));
      } else if (member == null) {
        return editor.insert(node, path.get(i), nested(path.subList(i + 1, path.size()), value));
      }
      node = member.node();
    }
    if (Json.write(node.value()).equals(Json.write(value))) {
      return text;
    } else if (node.value() instanceof List<?>
        && value instanceof List<?> items
        && editor.hasComments(node)) {
      return putItems(text, path, items);
    }
    if (!(node.value() instanceof JsonObject old && value instanceof JsonObject members)) {
      return editor.replace(node, value);
    }
    String moved = old.isEmpty() || members.isEmpty() ? null : editor.moved(node, path, members);
    if (moved != null) {
      return moved;
    }
    // Member by member, so that comments inside the object stay.
    String edited = text;
    for (String name : members.keySet()) {
      edited = put(edited, child(path, name), members.get(name));
    }
    for (String name : old.keySet()) {
      edited = members.containsKey(name) ? edited : remove(edited, child(path, name));
    }
    return edited;
  }

  /** Returns the text without the member at a path, and without any earlier one that it hid. */
  static String remove(String text, List<String> path) {
    Json5Editor editor = new Json5Editor(text);
    Node parent = editor.find(path.subList(0, path.size() - 1));
    Member member = parent == null ? null : parent.member(path.get(path.size() - 1));
    return member == null ? text : remove(editor.cut(requireNonNull(parent), member), path);
  }

  /** Cuts the items that are out of place and appends what is missing, so that comments stay. */
  private static String putItems(String text, List<String> path, List<?> items) {
    String edited = text;
    for (int i = 0; ; ) {
      Json5Editor editor = new Json5Editor(edited);
      Node list = requireNonNull(editor.find(path));
      if (i < list.members().size()) {
        Member item = list.members().get(i);
        if (i < items.size() && Objects.equals(item.node().value(), items.get(i))) {
          i++;
        } else {
          edited = editor.cut(list, item);
        }
      } else if (i < items.size()) {
        edited = editor.insert(list, null, items.get(i++));
      } else {
        return edited;
      }
    }
  }

  /** Returns whether there is an object at a path that has no member and no comment. */
  static boolean isBare(String text, List<String> path) {
    Node node = new Json5Editor(text).find(path);
    return node != null && text.substring(node.start(), node.end()).matches("\\{\\s*}");
  }

  static List<String> child(List<String> path, String name) {
    return Stream.concat(path.stream(), Stream.of(name)).toList();
  }

  private boolean hasComments(Node list) {
    StringBuilder gaps = new StringBuilder();
    int at = list.start();
    for (Member item : list.members()) {
      gaps.append(text, at, item.start());
      at = item.node().end();
    }
    return gaps.append(text, at, list.end()).indexOf("/") >= 0;
  }

  private @Nullable Node find(List<String> path) {
    Node node = root;
    for (String name : path) {
      Member member = node.member(name);
      if (member == null) {
        return null;
      }
      node = member.node();
    }
    return node;
  }

  /** An object that only moves inside its replacement, or comes out again, keeps its text. */
  private @Nullable String moved(Node node, List<String> path, JsonObject value) {
    Node inner = descendant(node, value);
    if (inner != null) {
      return splice(node, text.substring(inner.start(), inner.end()));
    }
    Json5Editor replaced = new Json5Editor(replace(node, value));
    Node place = descendant(requireNonNull(replaced.find(path)), node.value());
    return place == null ? null : replaced.splice(place, text.substring(node.start(), node.end()));
  }

  private static @Nullable Node descendant(Node node, @Nullable Object value) {
    for (Member member : node.members()) {
      Node found =
          Objects.equals(member.node().value(), value)
              ? member.node()
              : descendant(member.node(), value);
      if (found != null) {
        return found;
      }
    }
    return null;
  }

  private String replace(Node node, @Nullable Object value) {
    return splice(node, format(value, indent(node.start())));
  }

  private String splice(Node node, String source) {
    return text.substring(0, node.start()) + source + text.substring(node.end());
  }

  private String insert(Node object, @Nullable String name, @Nullable Object value) {
    Member last =
        object.members().isEmpty() ? null : object.members().get(object.members().size() - 1);
    String outer = indent(object.start());
    String indent =
        last != null && startsLine(last.start()) ? indent(last.start()) : outer + step();
    // After any comment, which belongs to what came before.
    int end = object.end() - 1;
    int at = skipSpaceBefore(end);
    String added =
        newline() + indent + (name == null ? "" : Json.write(name) + ": ") + format(value, indent);
    if (last == null) {
      boolean isTight = hasOnlyLineBreaks(text.substring(object.start() + 1, end), outer);
      return text.substring(0, at)
          + added
          + (isTight ? newline() + outer : "")
          + text.substring(at);
    } else if (last.comma() >= 0) {
      return text.substring(0, at) + added + "," + text.substring(at);
    }
    return text.substring(0, last.node().end())
        + ","
        + text.substring(last.node().end(), at)
        + added
        + text.substring(at);
  }

  private String cut(Node object, Member member) {
    int index = object.members().indexOf(member);
    int from = member.start();
    int to = member.comma() >= 0 ? member.comma() + 1 : member.node().end();
    String beforeComma = text.substring(member.node().end(), Math.max(member.node().end(), to - 1));
    if (beforeComma.contains("/")) {
      // A comment stays, whichever side of the comma it is on.
      return text.substring(0, from) + beforeComma + text.substring(to);
    } else if (startsLine(from)) {
      int lineStart = from - indent(from).length();
      int lineBreak = lineStart - (text.startsWith("\r\n", lineStart - 2) ? 2 : 1);
      // Joining the lines must not put what follows on this one into a comment.
      boolean isLastOnLine = text.substring(to).split("[\r\n]", 2)[0].isBlank();
      int gap = index == 0 ? object.start() + 1 : object.members().get(index - 1).comma() + 1;
      boolean followsComment = Json5.isBlank(text.substring(gap, lineBreak) + "0", "");
      from = isLastOnLine || !followsComment ? lineBreak : from;
    }
    String before = text.substring(0, from);
    if (member.comma() < 0 && index > 0) {
      int comma = object.members().get(index - 1).comma();
      before = before.substring(0, comma) + before.substring(comma + 1);
    }
    String outer = indent(object.start());
    String inside = text.substring(to, object.end() - 1);
    boolean wasTight =
        from == object.start() + 1 && !inside.isEmpty() && hasOnlyLineBreaks(inside, outer);
    return before + text.substring(wasTight ? to + (newline() + outer).length() : to);
  }

  /** Such an object gets one more break with its first member, and loses it with its last. */
  private boolean hasOnlyLineBreaks(String inside, String indent) {
    return inside.replace(newline() + indent, "").isEmpty();
  }

  private String format(@Nullable Object value, String indent) {
    return Json.writeIndented(value)
        .lines()
        .map(
            line ->
                step().repeat((line.length() - line.stripLeading().length()) / 2)
                    + line.stripLeading())
        .collect(Collectors.joining(newline() + indent));
  }

  private String step() {
    int first = root.members().isEmpty() ? 0 : root.members().get(0).start();
    return startsLine(first) && !indent(first).isEmpty() ? indent(first) : "  ";
  }

  private String newline() {
    return text.contains("\r\n") ? "\r\n" : "\n";
  }

  private int skipSpaceBefore(int end) {
    int at = end;
    while (" \t\r\n".indexOf(text.charAt(at - 1)) >= 0) {
      at--;
    }
    // Space at the end of a line stays with that line.
    for (int i = at; i < end; i++) {
      if (text.charAt(i) == '\r' || text.charAt(i) == '\n') {
        return i;
      }
    }
    return at;
  }

  private int lineStart(int at) {
    return Math.max(text.lastIndexOf('\n', at - 1), text.lastIndexOf('\r', at - 1)) + 1;
  }

  private boolean startsLine(int at) {
    return lineStart(at) > 0 && lineStart(at) + indent(at).length() == at;
  }

  private String indent(int at) {
    int end = lineStart(at);
    while (end < at && (text.charAt(end) == ' ' || text.charAt(end) == '\t')) {
      end++;
    }
    return text.substring(lineStart(at), end);
  }

  private static @Nullable Object nested(List<String> path, @Nullable Object value) {
    return path.isEmpty()
        ? value
        : JsonObject.of(path.get(0), nested(path.subList(1, path.size()), value));
  }
}
