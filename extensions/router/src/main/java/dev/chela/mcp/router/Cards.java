package dev.chela.mcp.router;

import static java.util.Objects.requireNonNullElse;

import dev.chela.mcp.client.catalogue.CatalogueTool;
import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.ToolResult;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Writes a search's hits for a model, in few words. */
final class Cards {
  private static final int CARD_CHARS = 450;
  private static final int SIGNATURE_CHARS = 170;
  private static final int MIN_DESCRIPTION_CHARS = 80;

  /** With its schema a tool is about to be called, and its description says how. */
  private static final int FULL_DESCRIPTION_CHARS = 2_000;

  private Cards() {}

  static ToolResult of(
      List<Hit> hits, @Nullable Boolean schemas, List<String> notes, RouterSettings settings) {
    StringJoiner text = new StringJoiner("\n\n");
    List<JsonObject> cards = new ArrayList<>();
    boolean isAnyShort = false;
    for (Hit hit : hits) {
      CatalogueTool tool = hit.tool();
      String command = settings.commands.apply(tool);
      boolean showsSchema =
          requireNonNullElse(schemas, requireNonNullElse(settings.schemas, command == null));
      isAnyShort |= !showsSchema;
      JsonObject schema = tool.original().inputSchema();
      String signature = signature(schema);
      long percent = Math.round(hit.score() * 100);
      String head =
          "%s. %s%s %s%%\n"
              .formatted(cards.size() + 1, tool.name(), showsSchema ? "" : signature, percent);
      String tail = command == null ? "" : "\nShell: " + command;
      int room = Math.max(MIN_DESCRIPTION_CHARS, CARD_CHARS - head.length() - tail.length());
      String description =
          cut(tool.original().description(), showsSchema ? FULL_DESCRIPTION_CHARS : room);
      text.add(head + description + (showsSchema ? "\nSchema: " + schema : "") + tail);
      cards.add(
          JsonObject.builder()
              .put("server", tool.server())
              .put("name", tool.original().name())
              .put("tool_name", tool.name())
              .put("score", percent / 100.0)
              .put("description", description)
              .put(showsSchema ? "inputSchema" : "signature", showsSchema ? schema : signature)
              .build());
    }
    text.add(
        hits.isEmpty()
            ? "No tool fits. Try other words: the bare action, the system's name, or another verb."
            : "Call one with mcp_call."
                + (isAnyShort
                    ? " For its whole schema, search for its name with include_schema."
                    : ""));
    notes.forEach(text::add);
    return ToolResult.text(text.toString())
        .withStructuredContent(
            JsonObject.of("tools", cards).withOptional("notes", notes.isEmpty() ? null : notes));
  }

  /** Returns text on one line, cut between characters. */
  static String cut(String text, int chars) {
    String line = text.replaceAll("\\s+", " ").strip();
    return line.length() <= chars
        ? line
        : line.substring(
                0, Character.isLowSurrogate(line.charAt(chars - 1)) ? chars - 2 : chars - 1)
            + "…";
  }

  /** The required parameters come first, so that they outlast a cut. */
  private static String signature(JsonObject schema) {
    StringJoiner shown = new StringJoiner(", ", "(", ")");
    for (String parameter : members(schema, 0)) {
      if (shown.length() + parameter.length() > SIGNATURE_CHARS) {
        shown.add("…");
        break;
      }
      shown.add(parameter);
    }
    return shown.toString();
  }

  private static List<String> members(JsonObject schema, int depth) {
    JsonObject properties = schema.object("properties");
    List<String> required = schema.strings("required");
    return properties.keySet().stream()
        .sorted(Comparator.comparing(name -> !required.contains(name)))
        .map(
            name ->
                cut(name, 60)
                    + (required.contains(name) ? ": " : "?: ")
                    + type(properties.object(name), depth)
                    + (properties.object(name).get("default") == null
                        ? ""
                        : " = " + cut(Json.write(properties.object(name).get("default")), 20)))
        .toList();
  }

  private static String type(JsonObject schema, int depth) {
    if (!schema.list("enum").isEmpty()) {
      return cut(
          schema.list("enum").stream().map(Json::write).collect(Collectors.joining("|")), 60);
    } else if (depth < 2 && schema.get("items") instanceof JsonObject items) {
      return type(items, depth + 1) + "[]";
    } else if (depth < 2 && !schema.object("properties").isEmpty()) {
      return "{" + cut(String.join(", ", members(schema, 2)), 60) + "}";
    }
    List<String> choices =
        depth < 2 && schema.containsKey("anyOf")
            ? schema.objects("anyOf", choice -> type(choice, depth + 1))
            : schema.strings("type");
    return cut(schema.string("type", choices.isEmpty() ? "any" : String.join("|", choices)), 60);
  }
}
