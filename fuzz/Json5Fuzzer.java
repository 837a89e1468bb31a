package dev.chela.openclaw.config;

import static dev.chela.fuzz.Input.same;

import dev.chela.fuzz.Input;
import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.JsonException;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.cli.ChelaException;
import dev.chela.openclaw.config.Json5.Member;
import dev.chela.openclaw.config.Json5.Node;
import java.util.ArrayList;
import java.util.List;

/** JSON reads as Jackson reads it, an edit changes only what was asked, and removing undoes it. */
public final class Json5Fuzzer {
  private static final String[] WORDS = {
    "{", "}", "a:", "b:1", "\"c\":", "a:{", "b:[", "]", ",", "\n", "\r\n", "\n  ", "\t", "// c\n",
    "/* c */", "//", "'x'", "null", "true", "0x1F", "1.5e3", "-0", "NaN", "\\u0061", "\u2028",
    "\uFEFF", "\u00a0", "{}", "{a:1}", "[1,2]"
  };
  private static final List<?> VALUES =
      (List<?>)
          Json5.parse(
              "[1, 'x\\n//', [], [1, 2], [2, {a: 1}], {}, {a: 1}, {b: 1, a: {a: 1}}, {a: [1]}, null]",
              "values");

  public static void fuzzerTestOneInput(byte[] data) {
    Input input = new Input(data);
    int route = input.number();
    Object value = VALUES.get(input.number() % VALUES.size());
    String text = input.text(1500, WORDS);
    text = route % 2 == 0 ? text : "{" + text + "}";

    Node root;
    try {
      root = Json5.root(text, "f");
    } catch (ChelaException e) {
      same("A refusal has a place", true, e.getMessage().startsWith("f, line "));
      return;
    }
    try {
      same("Strict JSON", canonical(Json.parse(text)), canonical(root.value()));
    } catch (JsonException e) {
      // It is only JSON5.
    }
    if (!(root.value() instanceof JsonObject before) || text.split("[{\\[]", -1).length > 250) {
      return;
    }
    List<String> path = new ArrayList<>();
    Node parent = root;
    for (route /= 2; route > 0 && !parent.members().isEmpty(); route /= 4) {
      Member member = parent.member(parent.members().get(route % parent.members().size()).name());
      path.add(member.name());
      edit(text, before, path, value, parent, member);
      if (!(member.node().value() instanceof JsonObject)) {
        return;
      }
      parent = member.node();
    }
    path.add("new");
    if (parent.member("new") == null) {
      String added = Json5Editor.put(text, path, value);
      same(
          "Adding",
          canonical(with(before, path, value, false)),
          canonical(Json5.parse(added, "f")));
      same("Removing undoes adding", text, Json5Editor.remove(added, path));
    }
  }

  private static void edit(
      String text, JsonObject before, List<String> path, Object value, Node parent, Member member) {
    Object old = member.node().value();
    same("Putting what is there", text, Json5Editor.put(text, path, old));
    for (Object next : new Object[] {value, JsonObject.of("inner", old)}) {
      String put = Json5Editor.put(text, path, next);
      same(
          "Replacing",
          canonical(with(before, path, next, false)),
          canonical(Json5.parse(put, "f")));
      same("Text before", true, put.startsWith(text.substring(0, member.node().start())));
      same("Text after", true, put.endsWith(text.substring(member.node().end())));
    }
    String removed = Json5Editor.remove(text, path);
    same(
        "Removing",
        canonical(with(before, path, null, true)),
        canonical(Json5.parse(removed, "f")));
    StringBuilder kept = new StringBuilder(text);
    for (int i = parent.members().size() - 1; i >= 0; i--) {
      Member each = parent.members().get(i);
      if (each.name().equals(member.name())) {
        kept.delete(each.start(), each.node().end());
      }
    }
    same("Removing keeps the rest", ink(kept.toString()), ink(removed));
  }

  private static String ink(String text) {
    return text.replaceAll("[,\\s\\p{Z}\uFEFF]", "");
  }

  private static JsonObject with(JsonObject object, List<String> path, Object value, boolean cut) {
    String name = path.get(0);
    if (path.size() > 1) {
      return object.with(name, with(object.object(name), path.subList(1, path.size()), value, cut));
    }
    return cut ? object.without(name) : object.with(name, value);
  }

  /** Makes the order of members, and the sign and spelling of numbers' zeros, not count. */
  private static Object canonical(Object value) {
    if (value instanceof JsonObject object) {
      return object.keySet().stream()
          .sorted()
          .map(k -> List.of(k, canonical(object.get(k))))
          .toList();
    } else if (value instanceof List<?> list) {
      return List.of("list", list.stream().map(Json5Fuzzer::canonical).toList());
    }
    return value instanceof Number number
        ? (Object) (number.doubleValue() + 0.0)
        : Json.write(value);
  }
}
