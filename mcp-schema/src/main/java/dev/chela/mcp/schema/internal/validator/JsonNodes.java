package dev.chela.mcp.schema.internal.validator;

import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.schema.BindingException;
import dev.chela.mcp.schema.internal.binding.DecimalModel;
import dev.chela.mcp.schema.internal.binding.Model;
import dev.chela.mcp.schema.internal.binding.Problems;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.DecimalNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** Copies a JSON value into the tree that the validator reads, refusing what it could not bear. */
final class JsonNodes {
  private static final JsonNodeFactory NODES = JsonNodeFactory.instance;

  /** How many values have been copied. */
  long count;

  JsonNode copy(@Nullable Object json, String subject) {
    Object outcome = copy(json, 0);
    if (outcome instanceof Problems problems) {
      throw new BindingException(problems.describe(subject));
    }
    return (JsonNode) outcome;
  }

  /** Returns the node, or {@link Problems}. */
  private Object copy(@Nullable Object json, int depth) {
    count++;
    if (depth > Model.MAX_DEPTH) {
      return Problems.of("nests more than " + Model.MAX_DEPTH + " levels deep.");
    } else if (json instanceof String text) {
      return NODES.stringNode(text);
    } else if (json instanceof Number number) {
      return number(number);
    } else if (json instanceof JsonObject object) {
      ObjectNode node = NODES.objectNode();
      for (Map.Entry<String, @Nullable Object> member : object.entrySet()) {
        Object child = copy(member.getValue(), depth + 1);
        if (child instanceof Problems problems) {
          return problems.at(member.getKey());
        }
        node.set(member.getKey(), (JsonNode) child);
      }
      return node;
    } else if (json instanceof List<?> list) {
      ArrayNode node = NODES.arrayNode(list.size());
      for (Object element : list) {
        Object child = copy(element, depth + 1);
        if (child instanceof Problems problems) {
          return problems.at(node.size());
        }
        node.add((JsonNode) child);
      }
      return node;
    }
    return json instanceof Boolean flag ? NODES.booleanNode(flag) : NODES.nullNode();
  }

  private static Object number(Number number) {
    if (number instanceof Integer || number instanceof Long) {
      return number instanceof Integer
          ? NODES.numberNode(number.intValue())
          : NODES.numberNode(number.longValue());
    }
    BigDecimal exact = DecimalModel.decimal(number);
    if (exact == null || !DecimalModel.isBounded(exact)) {
      return Problems.mismatch(DecimalModel.of(BigDecimal.class), number);
    }
    return number instanceof BigInteger whole
        ? NODES.numberNode(whole)
        : DecimalNode.valueOf(exact);
  }

  /** Returns the JSON value of a node. */
  static @Nullable Object value(JsonNode node) {
    if (node.isObject()) {
      JsonObject.Builder object = JsonObject.builder();
      node.properties().forEach(member -> object.put(member.getKey(), value(member.getValue())));
      return object.build();
    } else if (node.isArray()) {
      List<@Nullable Object> elements = new ArrayList<>();
      node.forEach(element -> elements.add(value(element)));
      return Json.valueOf(elements);
    } else if (node.isNumber()) {
      return node.numberValue();
    }
    return node.isString() ? node.stringValue() : node.isBoolean() ? node.booleanValue() : null;
  }
}
