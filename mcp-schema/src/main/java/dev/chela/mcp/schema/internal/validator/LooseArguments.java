package dev.chela.mcp.schema.internal.validator;

import static java.util.Objects.requireNonNull;

import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.schema.internal.binding.BooleanModel;
import dev.chela.mcp.schema.internal.binding.DecimalModel;
import dev.chela.mcp.schema.internal.binding.IntegerModel;
import dev.chela.mcp.schema.internal.binding.Model;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * Forgives in a hand-written schema's arguments what Java types forgive. It goes by what the
 * validator refused, so it follows every keyword and never changes a value that was acceptable.
 */
final class LooseArguments {
  /** Each round can uncover more, as when an object that came as text has quoted numbers. */
  private static final int MAX_ROUNDS = 8;

  private static final Object ABSENT = new Object();

  /** The changes to make below each member or element. */
  private final Map<Object, LooseArguments> below = new HashMap<>();

  private @Nullable Object replacement;

  private LooseArguments() {}

  /** Arguments as they were meant, and what is wrong with them even so. */
  record Outcome(JsonObject arguments, List<Violation> violations) {}

  static Outcome repair(JsonObject sent, CompiledSchema schema) {
    JsonObject arguments = sent;
    List<Violation> found = schema.violations(sent, "Argument");
    Map<List<Object>, Violation> dropped = new HashMap<>();
    for (int round = 0; round < MAX_ROUNDS && !found.isEmpty(); round++) {
      LooseArguments changes = new LooseArguments();
      for (Violation violation : found) {
        Object meant = meaning(violation);
        if (meant != null) {
          changes.at(violation.path).replacement = meant;
        }
        if (ABSENT.equals(meant)) {
          dropped.put(violation.path, violation);
        }
      }
      if (changes.below.isEmpty()) {
        break;
      }
      arguments = (JsonObject) requireNonNull(changes.apply(arguments));
      found = schema.violations(arguments, "Argument");
    }
    // A required member that was null is reported as it came, and not as missing.
    return new Outcome(
        arguments, found.stream().map(each -> dropped.getOrDefault(each.path, each)).toList());
  }

  /** Returns the one value that the caller can have meant, {@link #ABSENT}, or null. */
  static @Nullable Object meaning(Violation violation) {
    List<Object> path = violation.path;
    if (!violation.isWrongKind() || path.isEmpty()) {
      return null;
    }
    JsonNode node = violation.value();
    if (node.isNull() || (node.isString() && node.stringValue().isEmpty())) {
      // Drop only a declared property, never a map's entry. Where null is allowed, "" is ambiguous.
      return violation.isInNamedMember() && !violation.wants("null") ? ABSENT : null;
    } else if (!node.isString() && !node.isFloatingPointNumber()) {
      return null;
    }
    Object sent = JsonNodes.value(node);
    if (violation.wants("integer")
        && IntegerModel.of(BigInteger.class).bind(sent, Model.Mode.ARGUMENTS, 0)
            instanceof Number whole) {
      return Json.valueOf(whole);
    } else if (!node.isString()) {
      return null;
    } else if (violation.wants("number")
        && DecimalModel.of(Number.class).bind(sent, Model.Mode.ARGUMENTS, 0)
            instanceof Number number) {
      return number;
    } else if (violation.wants("boolean")
        && BooleanModel.of().bind(sent, Model.Mode.ARGUMENTS, 0) instanceof Boolean flag) {
      return flag;
    }
    Object parsed =
        violation.wants("object") || violation.wants("array")
            ? Model.unquote(sent, Model.Mode.ARGUMENTS, 0)
            : null;
    return (parsed instanceof JsonObject || parsed instanceof List)
            && violation.wants(Model.typeOf(parsed))
        ? parsed
        : null;
  }

  private LooseArguments at(List<Object> path) {
    LooseArguments at = this;
    for (Object step : path) {
      at = at.below.computeIfAbsent(step, key -> new LooseArguments());
    }
    return at;
  }

  private @Nullable Object apply(@Nullable Object json) {
    if (json instanceof JsonObject object) {
      JsonObject.Builder changed = JsonObject.builder();
      for (Map.Entry<String, @Nullable Object> member : object.entrySet()) {
        Object value = apply(member.getKey(), member.getValue());
        if (!ABSENT.equals(value)) {
          changed.put(member.getKey(), value);
        }
      }
      return changed.build();
    } else if (json instanceof List<?> list) {
      List<@Nullable Object> changed = new ArrayList<>(list.size());
      list.forEach(element -> changed.add(apply(changed.size(), element)));
      return changed;
    }
    return replacement;
  }

  private @Nullable Object apply(Object step, @Nullable Object json) {
    LooseArguments changes = below.get(step);
    return changes == null ? json : changes.apply(json);
  }
}
