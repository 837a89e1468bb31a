package dev.chela.testing;

import static org.assertj.core.api.Assertions.assertThat;

import com.networknt.schema.InputFormat;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.Revision;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The specification's own schemas, applied by a validator that others wrote. */
public final class SpecSchemas {
  private static final Map<Revision, JsonObject> DOCUMENTS = new ConcurrentHashMap<>();
  private static final Map<String, Schema> TYPES = new ConcurrentHashMap<>();
  private static final SchemaRegistry REGISTRY =
      SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_2020_12);

  private SpecSchemas() {}

  /** Returns whether the schemas lie beside the checkout. Without them nothing is found wrong. */
  public static boolean arePresent() {
    return Files.isDirectory(Checkout.shared("spec"));
  }

  /** Returns what is wrong with a value, as a named type of a revision. */
  public static List<String> faults(Revision revision, String type, Object json) {
    if (!arePresent()) {
      return List.of();
    }
    Schema schema = TYPES.computeIfAbsent(revision + type, unused -> load(revision, type));
    return schema.validate(Json.write(json), InputFormat.JSON).stream()
        .map(fault -> revision + " " + type + " " + fault + " in " + Json.describe(json))
        .toList();
  }

  /** Returns what is wrong with a value under any schema. */
  public static List<String> faults(JsonObject schema, Object json) {
    return REGISTRY
        .getSchema(schema.toString())
        .validate(Json.write(json), InputFormat.JSON)
        .stream()
        .map(Object::toString)
        .toList();
  }

  private static Schema load(Revision revision, String type) {
    JsonObject document = DOCUMENTS.computeIfAbsent(revision, SpecSchemas::read);
    String section = document.containsKey("$defs") ? "$defs" : "definitions";
    assertThat(document.object(section)).as("the types of " + revision).containsKey(type);
    JsonObject ref = JsonObject.of("$ref", "#/" + section + "/" + type);
    return REGISTRY.getSchema(document.with("allOf", List.of(ref)).toString());
  }

  private static JsonObject read(Revision revision) {
    try {
      return JsonObject.parse(
          Files.readString(Checkout.shared("spec/" + revision + "/schema.json")));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
