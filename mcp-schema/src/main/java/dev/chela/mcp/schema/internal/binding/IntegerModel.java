package dev.chela.mcp.schema.internal.binding;

import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.JsonObject;
import java.math.BigDecimal;
import java.math.BigInteger;
import org.jspecify.annotations.Nullable;

/** A whole number of some width. Nothing is rounded or wrapped to make it fit. */
public final class IntegerModel extends Model {
  private static final JsonObject SCHEMA = JsonObject.of("type", "integer");

  private final Class<?> box;
  private final long max;

  public static Model of(Class<?> box) {
    return new IntegerModel(box);
  }

  private IntegerModel(Class<?> box) {
    this.box = box;
    this.max =
        box == Integer.class
            ? Integer.MAX_VALUE
            : box == Short.class
                ? Short.MAX_VALUE
                : box == Byte.class ? Byte.MAX_VALUE : Long.MAX_VALUE;
  }

  @Override
  public JsonObject schema(SchemaWriter writer) {
    // The limits of an int or a long would cost a model tokens and tell it nothing.
    return max < Integer.MAX_VALUE ? SCHEMA.with("minimum", ~max).with("maximum", max) : SCHEMA;
  }

  @Override
  public JsonObject keySchema(SchemaWriter writer) {
    return JsonObject.of("pattern", "^-?[0-9]+$");
  }

  @Override
  public Object bind(@Nullable Object json, Mode mode, int depth) {
    if (json instanceof Integer && box == Integer.class) {
      return json;
    } else if (json instanceof Integer || json instanceof Long) {
      return narrow(((Number) json).longValue(), json);
    }
    BigDecimal decimal = DecimalModel.decimal(json);
    if (decimal == null || !isWhole(decimal) || !DecimalModel.isBounded(decimal)) {
      return Problems.mismatch(this, json);
    }
    BigInteger whole = decimal.toBigInteger();
    if (whole.bitLength() < Long.SIZE) {
      return narrow(whole.longValue(), json);
    }
    return box == BigInteger.class ? whole : Problems.mismatch(this, json);
  }

  private Object narrow(long whole, @Nullable Object json) {
    if (whole > max || whole < ~max) {
      return Problems.mismatch(this, json);
    } else if (box == Integer.class) {
      return (int) whole;
    } else if (box == Long.class) {
      return whole;
    } else if (box == Short.class) {
      return (short) whole;
    }
    return box == Byte.class ? (Object) (byte) whole : BigInteger.valueOf(whole);
  }

  private static boolean isWhole(BigDecimal decimal) {
    return decimal.scale() <= 0 || decimal.stripTrailingZeros().scale() <= 0;
  }

  @Override
  public @Nullable Object encode(@Nullable Object value, int depth) {
    return box.isInstance(value) ? Json.valueOf(value) : unfit(value);
  }

  @Override
  public String expected() {
    return "an integer";
  }

  @Override
  public String complaint(@Nullable Object json) {
    BigDecimal decimal = DecimalModel.decimal(json);
    if (decimal == null || !isWhole(decimal)) {
      return super.complaint(json);
    }
    return complaint(
        box == BigInteger.class
            ? "an integer of at most " + DecimalModel.MAX_DIGITS + " digits"
            : "an integer from " + ~max + " to " + max,
        json);
  }
}
