package dev.chela.mcp.schema.internal.binding;

import dev.chela.mcp.protocol.JsonObject;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes one schema document. Named types are inlined, unless they turn out to be recursive. */
public final class SchemaWriter {
  private static final String DEFINITIONS = "#/$defs/";

  public final Model.Mode mode;

  private final List<Model> open = new ArrayList<>();
  private final Map<Model, String> names = new HashMap<>();
  private final Map<String, JsonObject> definitions = new LinkedHashMap<>();

  public SchemaWriter(Model.Mode mode) {
    this.mode = mode;
  }

  public boolean isInput() {
    return mode != Model.Mode.RESULT;
  }

  /**
   * Returns a reference to a type that is defined or being written. After null, the caller writes
   * the type's schema and passes it to {@link #leave}.
   */
  public @Nullable JsonObject enter(Model model, String simpleName) {
    if (open.contains(model) && !names.containsKey(model)) {
      names.put(model, unusedName(simpleName));
    }
    String name = names.get(model);
    if (name != null) {
      return JsonObject.of("$ref", DEFINITIONS + name);
    }
    open.add(model);
    return null;
  }

  /** Returns what stands for the type that was entered last: its schema, or a reference to it. */
  public JsonObject leave(JsonObject schema) {
    String name = names.get(open.remove(open.size() - 1));
    if (name == null) {
      return schema;
    }
    definitions.put(name, schema);
    return JsonObject.of("$ref", DEFINITIONS + name);
  }

  /** Returns a schema whose description starts with this text, unless that is empty. */
  public static JsonObject describe(JsonObject schema, String text) {
    String rest = schema.string("description");
    return text.isEmpty()
        ? schema
        : schema.with("description", rest == null ? text : text + "\n" + rest);
  }

  /** Completes the document. Its root is never a bare reference: hosts look for a type there. */
  public JsonObject root(JsonObject schema) {
    if (definitions.isEmpty()) {
      return schema;
    }
    String reference = schema.string("$ref", DEFINITIONS);
    return definitions
        .getOrDefault(reference.substring(DEFINITIONS.length()), schema)
        .with("$defs", definitions);
  }

  private String unusedName(String simpleName) {
    // Anything but plain ASCII would need escaping in a reference.
    StringBuilder plain = new StringBuilder();
    for (int i = 0; i < simpleName.length(); i++) {
      char c = simpleName.charAt(i);
      plain.append(c < 128 && Character.isLetterOrDigit(c) ? c : '_');
    }
    String name = plain.toString();
    for (int suffix = 2; names.containsValue(name); suffix++) {
      name = plain.toString() + suffix;
    }
    return name;
  }
}
