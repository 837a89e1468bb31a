package dev.chela.openclaw.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.JsonObject;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;

class Json5EditorTest {
  private static final JsonObject ENTRY =
      JsonObject.parse("{\"url\":\"http://a/b\",\"args\":[\"x\",\"'\\n\"],\"env\":{}}");

  @Property(seed = "1", tries = 2000)
  void addingChangesOnlyThatAndRemovingRestoresEveryByte(@ForAll long seed) {
    String text = new Writer(seed).file();
    JsonObject before = parse(text);
    List<String> path = List.of("servers", "new");

    String added = Json5Editor.put(text, path, ENTRY);

    assertThat(parse(added))
        .as(added)
        .isEqualTo(before.with("servers", before.object("servers").with("new", ENTRY)));
    assertThat(Json.write(Json5Editor.remove(added, path)))
        .as(Json.write(added))
        .isEqualTo(Json.write(text));
  }

  @Property(seed = "2", tries = 2000)
  void replacingOrRemovingAnyMemberLeavesTheOthers(@ForAll long seed) {
    String text = new Writer(seed).file();
    JsonObject before = parse(text);
    JsonObject servers = before.object("servers");

    for (String name : servers.keySet()) {
      List<String> path = List.of("servers", name);
      assertThat(parse(Json5Editor.remove(text, path)))
          .as(text)
          .isEqualTo(before.with("servers", servers.without(name)));
      assertThat(parse(Json5Editor.put(text, path, ENTRY)))
          .as(text)
          .isEqualTo(before.with("servers", servers.with(name, ENTRY)));
    }
  }

  @Property(seed = "3", tries = 300)
  void aListKeepsItsComments(@ForAll @Size(max = 4) List<@IntRange(max = 3) Integer> items) {
    String edited =
        Json5Editor.put(
            "{a: [ // first\n  1, /* second */ 2,\n  3 // third\n]}", List.of("a"), items);

    assertThat(parse(edited).list("a")).isEqualTo(items);
    assertThat(edited).contains("// first", "/* second */", "// third");
  }

  @Example
  void strictJsonStaysStrictAndKeepsItsIndentation() {
    String text = "{\r\n\t\"a\": 1\r\n}\r\n";

    assertThat(Json5Editor.put(text, List.of("b", "c"), true))
        .isEqualTo("{\r\n\t\"a\": 1,\r\n\t\"b\": {\r\n\t\t\"c\": true\r\n\t}\r\n}\r\n");
  }

  @Example
  void readsWhatJson5Allows() {
    assertThat(
            Json.write(
                Json5.parse("\uFEFF{$a:+.5,b:0x1F,'c':'\\x41\\\r\nB\\'',d:[1.,],}// end", "f")))
        .isEqualTo("{\"$a\":0.5,\"b\":31,\"c\":\"AB'\",\"d\":[1]}");
    assertThatThrownBy(() -> Json5.parse("{\r\n  token: secret\r\n}", "f"))
        .hasMessage("f, line 2, column 10: expected a value; text needs straight quotes");
  }

  @Example
  void removingKeepsACommentBeforeTheComma() {
    assertThat(Json5Editor.remove("{a: 1\n// about b\n, b: 2}", List.of("a")))
        .isEqualTo("{\n// about b\n b: 2}");
  }

  @Example
  void aNumberThatIsTooLongHasItsPlace() {
    for (String start : List.of("1", "0.", "0x")) {
      assertThat(Json5.parse(start + "9".repeat(798), "f")).isInstanceOf(Number.class);
      assertThatThrownBy(() -> Json5.parse("[" + start + "9".repeat(2000) + "]", "f"))
          .hasMessage("f, line 1, column 2: expected a number of at most 800 characters");
    }
  }

  private static JsonObject parse(String text) {
    return (JsonObject) Json5.parse(text, text);
  }

  /** Writes JSON5 with space, comments and commas wherever they may stand. */
  private static final class Writer {
    private final Random random;
    private final String newline;

    Writer(long seed) {
      random = new Random(seed);
      newline = any("\n", "\r\n");
    }

    String file() {
      return any("", "\uFEFF")
          + gap()
          + "{"
          + gap()
          + "a:"
          + object(1)
          + ","
          + gap()
          + "servers:"
          + gap()
          + object(2)
          + gap()
          + "}"
          + gap();
    }

    private String object(int depth) {
      List<String> members = new ArrayList<>();
      for (int count = random.nextInt(4); count > 0; count--) {
        String value =
            depth > 0 && random.nextBoolean()
                ? object(depth - 1)
                : any("1", "'x//y'", "\"}\"", "[1,]", "null");
        members.add(
            gap() + any("k", "'url'", "\"a b\"", "env") + gap() + ":" + gap() + value + gap());
      }
      return "{"
          + String.join(",", members)
          + (members.isEmpty() ? "" : any("", ","))
          + gap()
          + "}";
    }

    private String gap() {
      return any(
          "",
          "",
          " ",
          newline,
          newline + "  ",
          " // c, }" + newline + "\t",
          "/* ,} */",
          newline + "/* c */ ",
          " " + newline + newline);
    }

    private String any(String... choices) {
      return choices[random.nextInt(choices.length)];
    }
  }
}
