package dev.chela.mcp.schema.internal.binding;

import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.JsonObject;
import java.math.BigDecimal;
import java.math.BigInteger;
import org.jspecify.annotations.Nullable;

/** A {@code double}, {@code float}, {@code BigDecimal} or {@code Number}. */
public final class DecimalModel extends Model {
  /** Arithmetic on a number such as 1e999999999 would take minutes and gigabytes. */
  static final int MAX_DIGITS = 1000;

  private static final JsonObject SCHEMA = JsonObject.of("type", "number");

  private final Class<?> box;

  public static Model of(Class<?> box) {
    return new DecimalModel(box);
  }

  private DecimalModel(Class<?> box) {
    this.box = box;
  }

  /** Returns the exact value of a number, quoted or not; null for anything else. */
  public static @Nullable BigDecimal decimal(@Nullable Object json) {
    if (json instanceof BigDecimal decimal) {
      return decimal;
    } else if (json instanceof BigInteger whole) {
      return new BigDecimal(whole);
    }
    String text = json instanceof Number || json instanceof String ? json.toString().strip() : "";
    try {
      return text.isEmpty() || text.length() > MAX_DIGITS ? null : new BigDecimal(text);
    } catch (NumberFormatException e) {
      return null;
    }
  }

  public static boolean isBounded(BigDecimal decimal) {
    return decimal.scale() <= MAX_DIGITS
        && decimal.precision() - (long) decimal.scale() <= MAX_DIGITS;
  }

  @Override
  public JsonObject schema(SchemaWriter writer) {
    return SCHEMA;
  }

  @Override
  public @Nullable Object bind(@Nullable Object json, Mode mode, int depth) {
    Number number = json instanceof Number given && box != BigDecimal.class ? given : decimal(json);
    if (number == null) {
      return Problems.mismatch(this, json);
    } else if (box == Double.class) {
      double value = number.doubleValue();
      return Double.isFinite(value) ? (Object) value : Problems.mismatch(this, json);
    } else if (box == Float.class) {
      float value = number.floatValue();
      return Float.isFinite(value) ? (Object) value : Problems.mismatch(this, json);
    } else if (number instanceof BigDecimal decimal) {
      if (!isBounded(decimal)) {
        return Problems.mismatch(this, json);
      } else if (box == Number.class && json instanceof String && decimal.scale() == 0) {
        return Json.valueOf(decimal.toBigInteger());
      }
    }
    return number;
  }

  @Override
  public @Nullable Object encode(@Nullable Object value, int depth) {
    if (!(value instanceof Number number) || !box.isInstance(value)) {
      return unfit(value);
    } else if (number instanceof Double || number instanceof Float) {
      return Double.isFinite(number.doubleValue()) ? number : notANumber(number);
    }
    // Going by its text takes in every other Number, such as an AtomicLong.
    BigDecimal decimal = decimal(number);
    if (decimal == null) {
      return notANumber(number);
    }
    return number instanceof BigDecimal || decimal.scale() != 0
        ? decimal
        : Json.valueOf(decimal.toBigInteger());
  }

  private static Object notANumber(Number number) {
    return Problems.of(
        "is " + number + ", which is not a JSON number. Use null or a string in its place.");
  }

  @Override
  public String expected() {
    return "a number";
  }

  @Override
  public String complaint(@Nullable Object json) {
    if (decimal(json) == null) {
      return super.complaint(json);
    } else if (box == Double.class || box == Float.class) {
      String max = box == Double.class ? "" + Double.MAX_VALUE : "" + Float.MAX_VALUE;
      return complaint("a number from -" + max + " to " + max, json);
    }
    return complaint(
        "a number of at most " + MAX_DIGITS + " digits on each side of the point", json);
  }
}
