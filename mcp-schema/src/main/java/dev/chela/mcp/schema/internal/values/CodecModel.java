package dev.chela.mcp.schema.internal.values;

import static java.util.Objects.requireNonNull;

import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.schema.BindingException;
import dev.chela.mcp.schema.internal.binding.Model;
import dev.chela.mcp.schema.internal.binding.Problems;
import dev.chela.mcp.schema.internal.binding.SchemaWriter;
import dev.chela.mcp.schema.internal.validator.SchemaChecker;
import java.time.DateTimeException;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A type whose JSON form the user has written. Values are held to its schema both ways. */
public final class CodecModel<T> extends Model {
  private static final JsonObject STRING = JsonObject.of("type", "string");

  /** A line from the validator: its subject, a path and what is wrong there. */
  private static final Pattern LINE = Pattern.compile("\\w+ \\$(.*?): (.*)");

  private final Class<T> type;
  private final JsonObject schema;
  private final String kind;
  private final @Nullable SchemaChecker validator;
  private final Function<Object, ? extends T> decode;
  private final Function<? super T, ?> encode;

  public static <T> Model of(
      Class<T> type,
      JsonObject schema,
      Function<Object, ? extends T> decode,
      Function<? super T, ?> encode) {
    if (type.isPrimitive() || type == Object.class || type == String.class) {
      throw new IllegalArgumentException(
          type.getSimpleName() + " cannot have a codec. Wrap it in a type of your own.");
    } else if (schema.toString().contains("\"$ref\":\"")) {
      throw new IllegalArgumentException(
          "The schema of "
              + type.getSimpleName()
              + " becomes part of others, where its $ref would lead elsewhere. Write it out in place.");
    }
    return new CodecModel<>(type, schema.without("$schema"), decode, encode);
  }

  public static <T> Model ofText(
      Class<T> type, Function<String, ? extends T> parse, Function<? super T, String> print) {
    return of(type, STRING, json -> parse.apply((String) json), print);
  }

  private CodecModel(
      Class<T> type,
      JsonObject schema,
      Function<Object, ? extends T> decode,
      Function<? super T, ?> encode) {
    this.type = type;
    this.schema = schema;
    this.kind = schema.string("type", "");
    this.validator = schema.equals(STRING) ? null : SchemaChecker.of(schema).verify();
    this.decode = decode;
    this.encode = encode;
  }

  @Override
  public JsonObject schema(SchemaWriter writer) {
    return schema;
  }

  @Override
  public @Nullable JsonObject keySchema(SchemaWriter writer) {
    return kind.equals("string") ? schema.without("type") : null;
  }

  @Override
  public Object bind(@Nullable Object json, Mode mode, int depth) {
    Object checked = check(hasEmptyText() ? json : unquote(json, mode, depth), true);
    try {
      Object value = checked instanceof Problems ? checked : decode.apply(checked);
      return value != null ? value : Problems.of(refusal(type, json));
    } catch (DateTimeException | IllegalArgumentException e) {
      return Problems.thrown(e, mode, refusal(type, json));
    }
  }

  private Object check(@Nullable Object json, boolean forgiving) {
    if (json == null || (validator == null && !(json instanceof String))) {
      return Problems.mismatch(this, json);
    }
    try {
      if (validator != null && forgiving && json instanceof JsonObject object) {
        return validator.arguments(object);
      } else if (validator != null) {
        validator.check(json, "Value");
      }
      return json;
    } catch (BindingException e) {
      Problems all = null;
      for (String line : String.valueOf(e.getMessage()).lines().toList()) {
        Matcher parts = LINE.matcher(line);
        Problems one =
            parts.matches() ? Problems.of(parts.group(2)).under(parts.group(1)) : Problems.of(line);
        all = one.after(all);
      }
      return requireNonNull(all);
    }
  }

  @Override
  public Object encode(@Nullable Object value, int depth) {
    return type.isInstance(value)
        ? check(Json.valueOf(encode.apply(type.cast(value))), false)
        : unfit(value);
  }

  @Override
  public String expected() {
    return kind.isEmpty() ? "a valid " + type.getSimpleName() : article(kind);
  }

  @Override
  public boolean isStructured() {
    return kind.equals("object") || kind.equals("array");
  }

  @Override
  public boolean hasEmptyText() {
    return kind.isEmpty() || kind.equals("string");
  }
}
