package dev.chela.mcp.schema.internal.values;

import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.schema.internal.binding.Model;
import dev.chela.mcp.schema.internal.binding.Problems;
import dev.chela.mcp.schema.internal.binding.SchemaWriter;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A JSON object with fixed members, whose Java values are the slots of an array. */
public final class Members {
  private final Member[] members;
  private final Set<String> names = new LinkedHashSet<>();
  private final int slots;

  public Members(ModelBuilder builder, List<Member> members, int slots) {
    this.members = members.toArray(new Member[0]);
    this.slots = slots;
    for (Member member : members) {
      if (!names.add(member.name) && !member.name.isEmpty()) {
        builder.report(
            member.place,
            "the name \""
                + member.name
                + "\" is used twice. Change one with @Param(name = \"...\").");
      }
    }
  }

  public JsonObject schema(SchemaWriter writer) {
    JsonObject.Builder properties = JsonObject.builder();
    List<String> required = new ArrayList<>();
    for (Member member : members) {
      properties.put(member.name, member.schema(writer));
      if (writer.isInput() ? !member.optional : member.primitive) {
        required.add(member.name);
      }
    }
    return JsonObject.builder()
        .put("type", "object")
        .put("properties", properties.build())
        .putOptional("required", required.isEmpty() ? null : required)
        .putOptional("additionalProperties", writer.mode == Model.Mode.ARGUMENTS ? false : null)
        .build();
  }

  /** Returns an array of the Java values, or {@link Problems}. */
  public Object bind(JsonObject object, Model.Mode mode, int depth) {
    @Nullable Object[] values = new Object[slots];
    Problems problems = null;
    int known = 0;
    for (Member member : members) {
      Object json = object.get(member.name);
      boolean sent = json != null || object.containsKey(member.name);
      known += sent ? 1 : 0;
      Object value = member.bind(json, sent, mode, depth + 1);
      if (value instanceof Problems found) {
        problems = found.at(member.name).after(problems);
      }
      values[member.position] = value;
    }
    if (known < object.size() && mode == Model.Mode.ARGUMENTS) {
      for (String name : object.keySet()) {
        if (!names.contains(name)) {
          String text = problems != null && problems.isFull() ? "" : Problems.unknown(name, names);
          problems = Problems.of(text).at(name).after(problems);
        }
      }
    }
    return problems == null ? values : problems;
  }

  /**
   * Returns an object of the values that are present, or {@link Problems}.
   *
   * @param complete whether a required member must have a value
   */
  public Object encode(@Nullable Object[] values, boolean complete, int depth) {
    JsonObject.Builder object = JsonObject.builder();
    for (Member member : members) {
      Object value = values[member.position];
      boolean needed = complete && !member.optional;
      Object json = value == null && !needed ? null : member.model.encode(value, depth + 1);
      if (json instanceof Problems problems) {
        return problems.at(member.name);
      } else if (json != null || needed) {
        object.put(member.name, json);
      }
    }
    return object.build();
  }
}
