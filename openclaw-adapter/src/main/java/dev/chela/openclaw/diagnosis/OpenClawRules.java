package dev.chela.openclaw.diagnosis;

import dev.chela.cli.lint.Finding;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.Revision;
import dev.chela.mcp.protocol.internal.revisions.Dialect;
import dev.chela.mcp.protocol.internal.schemas.Schemas;
import dev.chela.mcp.schema.DeclarationException;
import dev.chela.mcp.schema.SchemaValidator;
import dev.chela.mcp.schema.internal.patterns.EcmaPattern;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Finds what makes OpenClaw refuse a whole server. It checks the shape of every listed tool, and
 * then compiles the output schema of each that passes its filter.
 */
public final class OpenClawRules {
  /** The newest revision that OpenClaw speaks. */
  public static final Revision REVISION = Revision.V2025_11_25;

  private static final String REFUSES = "OpenClaw refuses the whole server, because ";

  /** For a schema that names exactly this dialect, OpenClaw uses TypeBox. For any other, Ajv. */
  private static final String DRAFT_2020_12 = "https://json-schema.org/draft/2020-12/schema";

  private static final String TYPES = "object|array|string|number|integer|boolean|null";
  private static final String[] COUNTS = {
    "minLength", "maxLength", "minItems", "maxItems", "minProperties", "maxProperties"
  };

  private final JsonObject object;
  private final String path;
  private final List<String> faults;

  private OpenClawRules(JsonObject object, String path, List<String> faults) {
    this.object = object;
    this.path = path;
    this.faults = faults;
  }

  /**
   * Checks the pages of a {@code tools/list}, as they were sent.
   *
   * @param isOffered takes a tool's name, and says whether it passes the server's filter
   */
  public static List<Finding> check(List<JsonObject> pages, Predicate<String> isOffered) {
    List<Finding> findings = new ArrayList<>();
    for (JsonObject page : pages) {
      OpenClawRules list = new OpenClawRules(page, "the list's ", new ArrayList<>());
      list.required("tools");
      list.each("a list of objects", value -> isListOf(value, JsonObject.class), "tools");
      list.each("a string", String.class::isInstance, "nextCursor");
      findings.addAll(list.findings("tool-shape", List.of(), "Leave out what has no value."));
      for (JsonObject tool : page.objects("tools", json -> json)) {
        List<String> name = List.of(tool.string("name", ""));
        OpenClawRules shape = new OpenClawRules(tool, "", new ArrayList<>());
        shape.checkShape();
        findings.addAll(
            shape.findings(
                "tool-shape",
                name,
                "Correct that in the server. A result that is no object goes in a property of one."));
        if (shape.faults.isEmpty() && isOffered.test(name.get(0))) {
          shape.checkOutputSchema();
          findings.addAll(
              shape.findings(
                  "output-schema", name, "Correct the outputSchema, or filter the tool out."));
        }
      }
    }
    return findings;
  }

  /** Returns pages as {@code chela proxy} passes them on to OpenClaw. */
  public static List<JsonObject> throughProxy(List<JsonObject> pages) {
    return pages.stream().map(page -> Dialect.result("tools/list", page, REVISION)).toList();
  }

  private List<Finding> findings(String rule, List<String> tools, String fix) {
    return faults.stream()
        .map(fault -> new Finding(true, rule, tools, REFUSES + fault + ".", fix))
        .toList();
  }

  private void checkShape() {
    required("name", "inputSchema");
    each("a string", String.class::isInstance, "name", "title", "description");
    each(
        "an object",
        JsonObject.class::isInstance,
        "inputSchema",
        "outputSchema",
        "annotations",
        "execution",
        "_meta");
    for (String key : List.of("inputSchema", "outputSchema")) {
      if (object.get(key) instanceof JsonObject) {
        OpenClawRules schema = inside(key);
        schema.required("type");
        schema.each("\"object\"", "object"::equals, "type");
        schema.each("a list of strings", value -> isListOf(value, String.class), "required");
        schema.each("an object", JsonObject.class::isInstance, "properties");
        OpenClawRules properties = schema.inside("properties");
        properties.each(
            "an object, such as {}",
            value -> value instanceof JsonObject || value instanceof List<?>,
            properties.object.keySet().toArray(String[]::new));
      }
    }
    OpenClawRules hints = inside("annotations");
    hints.each("a string", String.class::isInstance, "title");
    hints.each(
        "true or false",
        Boolean.class::isInstance,
        "readOnlyHint",
        "destructiveHint",
        "idempotentHint",
        "openWorldHint");
    inside("execution").oneOf("taskSupport", "required", "optional", "forbidden");
    each("a list of objects", value -> isListOf(value, JsonObject.class), "icons");
    for (JsonObject json : object.objects("icons", icon -> icon)) {
      OpenClawRules icon = new OpenClawRules(json, "an icon's ", faults);
      icon.required("src");
      icon.each("a string", String.class::isInstance, "src", "mimeType");
      icon.each("a list of strings", value -> isListOf(value, String.class), "sizes");
      icon.oneOf("theme", "light", "dark");
    }
  }

  private void checkOutputSchema() {
    JsonObject schema = object.object("outputSchema");
    boolean is2020 = DRAFT_2020_12.equals(schema.get("$schema"));
    Schemas.forEach(
        schema,
        "outputSchema",
        (part, at) -> new OpenClawRules(part, at + ".", faults).checkKeywords(is2020));
    try {
      if (faults.isEmpty() && schema.containsKeyAtAnyDepth("$ref")) {
        var unused = SchemaValidator.of(schema.without("$schema"));
      }
    } catch (DeclarationException e) {
      faults.add(
          "it cannot compile the outputSchema. "
              + String.valueOf(e.getMessage()).replaceFirst("\\.$", ""));
    }
  }

  private void checkKeywords(boolean is2020) {
    each(
        "a JSON type, or a list of them",
        value ->
            (value instanceof List<?> types ? types : List.of(value))
                .stream().allMatch(type -> type instanceof String name && name.matches(TYPES)),
        "type");
    each("a list", List.class::isInstance, "required", "anyOf", "oneOf", "allOf");
    each("a list with a value", value -> value instanceof List<?> all && !all.isEmpty(), "enum");
    each("a string", String.class::isInstance, "$ref", "format", "pattern");
    each("true or false", Boolean.class::isInstance, "uniqueItems", "nullable");
    each("an object", JsonObject.class::isInstance, "properties", "patternProperties");
    each(
        "a number",
        Number.class::isInstance,
        "minimum",
        "maximum",
        "exclusiveMinimum",
        "exclusiveMaximum",
        "multipleOf");
    each(
        "a count",
        value -> value instanceof Number count && (!is2020 || count.doubleValue() >= 0),
        COUNTS);
    if (object.containsKey("nullable")) {
      required("type");
    }
    if (is2020) {
      each("a string", String.class::isInstance, "title", "description");
      each("free of repeats", OpenClawRules::isDistinct, "enum", "required", "type");
      each("more than []", value -> !List.of().equals(value), "anyOf", "oneOf", "allOf", "type");
    } else {
      each("spelt $id", value -> false, "id");
    }
    for (String pattern : Schemas.patterns(object)) {
      // For 2020-12, OpenClaw mends this one needless escape.
      String mended = is2020 ? pattern.replace("\\:", ":") : pattern;
      String invalid = EcmaPattern.traits(mended).get(EcmaPattern.Trait.INVALID);
      if (invalid != null) {
        faults.add("JavaScript cannot compile " + invalid + " in " + path + "pattern");
      }
    }
  }

  private OpenClawRules inside(String key) {
    return new OpenClawRules(object.object(key), path + key + ".", faults);
  }

  private void required(String... keys) {
    for (String key : keys) {
      if (!object.containsKey(key)) {
        faults.add(path + key + " is missing");
      }
    }
  }

  private void oneOf(String key, String... values) {
    each(String.join(" or ", values), List.of(values)::contains, key);
  }

  private void each(String expected, Predicate<Object> isRight, String... keys) {
    for (String key : keys) {
      Object value = object.get(key);
      if (object.containsKey(key) && (value == null || !isRight.test(value))) {
        faults.add(path + key + " must be " + expected);
      }
    }
  }

  private static boolean isListOf(@Nullable Object value, Class<?> kind) {
    return value instanceof List<?> items && items.stream().allMatch(kind::isInstance);
  }

  private static boolean isDistinct(Object value) {
    return !(value instanceof List<?> items) || new HashSet<>(items).size() == items.size();
  }
}
