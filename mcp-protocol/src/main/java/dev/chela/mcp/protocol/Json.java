package dev.chela.mcp.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.OutputStream;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Reads and writes JSON values.
 *
 * <p>A JSON value is a {@link JsonObject}, an immutable {@link List} of JSON values, a {@link
 * String}, a {@link Boolean}, a {@link Number} or null. Numbers that are read keep their digits: a
 * whole number is the smallest of {@link Integer}, {@link Long} and {@link BigInteger} that holds
 * it, and any other is a {@link BigDecimal}.
 */
public final class Json {
  /** The nesting that a thread's stack takes with ease, and so the most that a limit can allow. */
  static final int MAX_DEPTH = 1000;

  private static final int MAX_DESCRIPTION = 80;

  private Json() {}

  /**
   * Reads one JSON value.
   *
   * @throws JsonException if the text is not JSON; the message gives the line and column
   */
  public static @Nullable Object parse(String text) {
    return parse(text.getBytes(UTF_8));
  }

  /**
   * Reads one JSON value, after a byte order mark if there is one.
   *
   * @throws JsonException if the bytes are not JSON; the message gives the line and column
   */
  public static @Nullable Object parse(byte[] bytes) {
    return JsonReader.read(bytes, 0, bytes.length, MAX_DEPTH, Integer.MAX_VALUE);
  }

  /** Returns compact JSON text for anything that {@link #valueOf} takes. */
  public static String write(@Nullable Object value) {
    return JsonWriter.toText(valueOf(value), false);
  }

  /** Writes compact JSON in UTF-8, leaving the stream open and not flushed. */
  public static void write(@Nullable Object value, OutputStream out) {
    JsonWriter.write(valueOf(value), out, false);
  }

  /** Returns indented JSON text for anything that {@link #valueOf} takes. */
  public static String writeIndented(@Nullable Object value) {
    return JsonWriter.toText(valueOf(value), true);
  }

  /** Returns JSON text that is cut short enough to quote in a message. */
  public static String describe(@Nullable Object value) {
    String text = write(value);
    return text.length() <= MAX_DESCRIPTION ? text : text.substring(0, MAX_DESCRIPTION) + "...";
  }

  /**
   * Returns the immutable JSON value for a JSON value, a {@link JsonView}, a map with string keys
   * or a collection.
   *
   * @throws JsonException for anything else, for a number that is not finite, and for a cycle
   */
  public static @Nullable Object valueOf(@Nullable Object value) {
    return isValue(value) ? value : convert(requireNonNull(value), 0);
  }

  private static boolean isValue(@Nullable Object value) {
    return value == null
        || value instanceof String
        || value instanceof JsonObject
        || value instanceof Integer
        || value instanceof Boolean
        || value instanceof JsonArray;
  }

  private static Object convert(Object value, int depth) {
    if (depth > MAX_DEPTH) {
      throw new JsonException("A value contains itself, or nests over " + MAX_DEPTH + " deep");
    } else if (value instanceof Number number) {
      return number(number);
    } else if (value instanceof Collection<?> collection) {
      @Nullable Object[] elements = collection.toArray();
      for (int i = 0; i < elements.length; i++) {
        elements[i] = member(elements[i], depth);
      }
      return new JsonArray(elements, elements.length);
    } else if (value instanceof JsonView view) {
      return view.json();
    } else if (value instanceof Map<?, ?> map) {
      JsonObject.Builder builder = new JsonObject.Builder(map.size());
      for (Map.Entry<?, ?> entry : map.entrySet()) {
        if (!(entry.getKey() instanceof String name)) {
          throw new JsonException("A JSON object's keys are strings, but got " + entry.getKey());
        }
        builder.putValue(name, member(entry.getValue(), depth));
      }
      return builder.build();
    }
    throw new JsonException(value.getClass().getName() + " is not a JSON value");
  }

  private static @Nullable Object member(@Nullable Object value, int depth) {
    return isValue(value) ? value : convert(requireNonNull(value), depth + 1);
  }

  private static Number number(Number number) {
    if (number instanceof Double || number instanceof Float) {
      if (!Double.isFinite(number.doubleValue())) {
        throw new JsonException(number + " is not a JSON number");
      }
      return number;
    } else if (number instanceof Long || number instanceof Short || number instanceof Byte) {
      long whole = number.longValue();
      return whole == (int) whole ? Integer.valueOf((int) whole) : number;
    } else if (number instanceof BigInteger big) {
      return big.bitLength() < Long.SIZE ? number(big.longValue()) : big;
    } else if (number instanceof BigDecimal) {
      return number;
    }
    throw new JsonException(number.getClass().getName() + " is not a JSON value");
  }
}
