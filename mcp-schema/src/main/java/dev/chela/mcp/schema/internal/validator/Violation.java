package dev.chela.mcp.schema.internal.validator;

import com.networknt.schema.Error;
import com.networknt.schema.path.NodePath;
import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.internal.schemas.Schemas;
import dev.chela.mcp.protocol.internal.spelling.Spelling;
import dev.chela.mcp.schema.internal.binding.Model;
import dev.chela.mcp.schema.internal.binding.Problems;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** One way in which a value breaks a hand-written schema, worded as for a Java type. */
final class Violation {
  final String keyword;

  /** The names and indexes that lead to the value, or to the member that is missing or unknown. */
  final List<Object> path;

  /** The steps through the schema that lead to the keyword. */
  final List<Object> route;

  /** The errors about what kind of value this must be. Meeting any one of them would do. */
  private final List<Error> kinds = new ArrayList<>(1);

  private final Error error;
  private final CompiledSchema schema;

  Violation(Error error, CompiledSchema schema) {
    this.error = error;
    this.schema = schema;
    keyword = String.valueOf(error.getKeyword());
    path = steps(error.getInstanceLocation());
    route = steps(error.getEvaluationPath());
    if (isAboutMember()) {
      path.add(error.getProperty());
    } else if (keyword.equals("type") || keyword.equals("enum") || keyword.equals("const")) {
      kinds.add(error);
    }
  }

  private static List<Object> steps(NodePath path) {
    List<Object> steps = new ArrayList<>();
    for (NodePath at = path; at.getParent() != null; at = at.getParent()) {
      steps.add(at.getElement(-1));
    }
    Collections.reverse(steps);
    return steps;
  }

  boolean isAboutMember() {
    return switch (keyword) {
      case "required", "additionalProperties", "unevaluatedProperties", "propertyNames" ->
          error.getProperty() != null;
      default -> false;
    };
  }

  boolean isWrongKind() {
    return !kinds.isEmpty();
  }

  /** Returns whether the value is that of a member which a schema lists by name. */
  boolean isInNamedMember() {
    String last = "";
    for (int i = 0; i < route.size() - 1; i++) {
      String step = route.get(i).toString();
      last = Alternatives.DESCENDING.contains(step) ? step : last;
      // A member's name may look like a keyword.
      i += Schemas.NAMED.contains(step) ? 1 : 0;
    }
    return last.equals("properties");
  }

  boolean wantsOneValue() {
    return keyword.equals("const") || (keyword.equals("enum") && error.getSchemaNode().size() == 1);
  }

  /** Takes in what another branch of a union wanted in the same place. */
  void allowAlso(Violation other) {
    kinds.addAll(other.kinds);
  }

  JsonNode value() {
    return error.getInstanceNode();
  }

  /** Returns whether a value of this JSON type is wanted here. */
  boolean wants(String type) {
    for (Error kind : kinds) {
      for (Object choice : choices(kind)) {
        if (type.equals(kind.getKeyword().equals("type") ? choice : Model.typeOf(choice))) {
          return true;
        }
      }
    }
    return false;
  }

  private static List<?> choices(Error kind) {
    Object rule = JsonNodes.value(kind.getSchemaNode());
    return rule instanceof List<?> list && !kind.getKeyword().equals("const")
        ? list
        : Collections.singletonList(rule);
  }

  /** Throws a line for each of the first few violations, if there are any. */
  static void refuse(List<Violation> violations, String subject) {
    Problems all = null;
    Set<String> said = new HashSet<>();
    for (Violation violation : violations) {
      boolean full = all != null && all.isFull();
      String text = full ? "" : violation.text();
      // Several parts of a schema may ask for the same thing.
      if (full || said.add(violation.path + text)) {
        Problems problem = Problems.of(text);
        for (int i = violation.path.size() - 1; i >= 0; i--) {
          problem = problem.at(violation.path.get(i));
        }
        all = problem.after(all);
      }
    }
    Problems.check(all, subject);
  }

  private String text() {
    if (isAboutMember()) {
      return memberText(error.getProperty());
    }
    Object got = JsonNodes.value(value());
    if (isWrongKind()) {
      return kindText(got);
    }
    String rule =
        error.getSchemaNode() == null ? "" : Json.describe(JsonNodes.value(error.getSchemaNode()));
    JsonObject around = schema.around(error);
    String expected =
        switch (keyword) {
          case "minimum" -> (around.isTrue("exclusiveMinimum") ? "more than " : "at least ") + rule;
          case "maximum" -> (around.isTrue("exclusiveMaximum") ? "less than " : "at most ") + rule;
          case "exclusiveMinimum" -> "more than " + rule;
          case "exclusiveMaximum" -> "less than " + rule;
          case "multipleOf" -> "a multiple of " + rule;
          case "minLength" -> "at least " + count(rule, "character");
          case "maxLength" -> "at most " + count(rule, "character");
          case "minItems" -> "at least " + count(rule, "element");
          case "maxItems" -> "at most " + count(rule, "element");
          case "minProperties" -> "at least " + count(rule, "member");
          case "maxProperties" -> "at most " + count(rule, "member");
          case "uniqueItems" -> "no repeated elements";
          case "pattern" -> "a string that matches " + rule;
          case "format" -> "a string in the format " + rule;
          case "oneOf" -> "a value that fits exactly one of the oneOf schemas";
          case "not" -> rule.equals("{}") ? "no value" : "a value that does not fit " + rule;
          case "false" -> "no value";
          default -> null;
        };
    return expected == null ? error.getMessage() + "." : Model.complaint(expected, got);
  }

  private static String count(String number, String thing) {
    return number + " " + thing + (number.equals("1") ? "" : "s");
  }

  private String memberText(String name) {
    JsonObject around = schema.around(error);
    Set<String> names = around.object("properties").keySet();
    if (keyword.equals("required")) {
      JsonObject member = schema.resolved(around.object("properties").object(name));
      Object type = member.get("type");
      String expected =
          phrase(
              type instanceof String one ? List.of(one) : member.list("type"), member.list("enum"));
      return "is required"
          + (expected.isEmpty() ? "" : " (" + expected + ")")
          + " but was missing.";
    } else if (keyword.equals("propertyNames")) {
      return "is not an allowed name. Names must fit "
          + Json.describe(JsonNodes.value(error.getSchemaNode()))
          + ".";
    }
    // Otherwise the listed names are not the only ones that are allowed.
    boolean closed =
        keyword.equals("additionalProperties")
            && !around.isEmpty()
            && !around.containsKey("patternProperties");
    return closed
        ? Problems.unknown(name, names)
        : "is not a known name." + Spelling.suggestion(name, names);
  }

  private String kindText(@Nullable Object got) {
    Set<@Nullable Object> types = new LinkedHashSet<>();
    Set<@Nullable Object> values = new LinkedHashSet<>();
    kinds.forEach(
        kind -> (kind.getKeyword().equals("type") ? types : values).addAll(choices(kind)));
    String listed = phrase(List.of(), new ArrayList<>(values));
    String typed = phrase(new ArrayList<>(types), List.of());
    List<String> names =
        values.stream().filter(String.class::isInstance).map(String.class::cast).toList();
    return Model.complaint(
            listed + (listed.isEmpty() || typed.isEmpty() ? "" : " or ") + typed, got)
        + (got instanceof String name ? Spelling.suggestion(name, names) : "");
  }

  /** Names the allowed values if there are any, and else the types. */
  private static String phrase(List<?> types, List<?> values) {
    if (!values.isEmpty()) {
      return (values.size() == 1 ? "" : "one of ") + Problems.choices(values);
    }
    List<String> phrases = new ArrayList<>();
    for (Object type : types) {
      String name = String.valueOf(type);
      phrases.add(name.equals("null") ? name : Model.article(name));
    }
    return String.join(" or ", phrases);
  }
}
