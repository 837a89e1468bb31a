package dev.chela.mcp.protocol;

import java.io.InputStream;
import java.math.BigDecimal;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.JsonTokenId;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.StreamWriteConstraints;
import tools.jackson.core.StreamWriteFeature;
import tools.jackson.core.TokenStreamFactory;
import tools.jackson.core.TokenStreamLocation;
import tools.jackson.core.exc.StreamConstraintsException;
import tools.jackson.core.json.JsonFactory;

/** Turns Jackson's tokens into JSON values. */
final class JsonReader {
  /** Sizes and depths are bounded by {@link Limits}, whose refusals name the setting to change. */
  static final JsonFactory FACTORY =
      JsonFactory.builder()
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxStringLength(Integer.MAX_VALUE)
                  .maxNestingDepth(2 * Json.MAX_DEPTH)
                  .build())
          .streamWriteConstraints(
              StreamWriteConstraints.builder().maxNestingDepth(2 * Json.MAX_DEPTH).build())
          .disable(TokenStreamFactory.Feature.FAIL_ON_SYMBOL_HASH_OVERFLOW)
          .disable(StreamWriteFeature.AUTO_CLOSE_TARGET)
          .disable(StreamWriteFeature.FLUSH_PASSED_TO_STREAM)
          .build();

  private static final int MAX_REMEMBERED_NAME = 256;

  /** Jackson remembers thousands of the names that it reads, so long ones must be shaken off. */
  private static volatile JsonFactory reading = FACTORY.copy();

  private JsonReader() {}

  /** Reads a value that, if it is an array, is a batch of at most {@code maxBatch} messages. */
  static @Nullable Object read(byte[] bytes, int offset, int length, int maxDepth, int maxBatch) {
    try (JsonParser parser =
        reading.createParser(ObjectReadContext.empty(), bytes, offset, length)) {
      JsonToken first = parser.nextToken();
      if (first == null) {
        throw new JsonException("Expected JSON but got nothing");
      }
      Object value =
          first == JsonToken.START_ARRAY
              ? array(parser, deeper(maxDepth, maxDepth), maxDepth, maxBatch)
              : value(parser, first, maxDepth, maxDepth);
      if (parser.nextToken() != null) {
        throw failure("More text follows the JSON value", parser.currentTokenLocation());
      }
      return value;
    } catch (StreamConstraintsException e) {
      throw new OverLimit(e.getOriginalMessage().replaceAll(", from `.*`", ""));
    } catch (JacksonException e) {
      // Jackson's notes on its own settings mean nothing to whoever wrote the text.
      String cause =
          e.getOriginalMessage()
              .replaceAll(" \\([^(]*\\[Source.*", "")
              .replaceAll(
                  "(: enable `| \\(not recognized as one since| \\(consider enabling).*", "");
      throw failure(cause, e.getLocation());
    } catch (NumberFormatException e) {
      throw new OverLimit("A number's exponent is out of range");
    }
  }

  /**
   * Returns the {@code id} and {@code method} of a message that could not be read whole, as far as
   * they can be found. Other members are skipped without being held in memory.
   */
  static JsonObject envelope(InputStream in, Limits limits) {
    JsonObject.Builder found = JsonObject.builder();
    int roomy = limits.maxMessageBytes();
    StreamReadConstraints bounds =
        StreamReadConstraints.builder()
            .maxNestingDepth(100_000)
            .maxNumberLength(roomy)
            .maxNameLength(roomy)
            .maxStringLength(roomy)
            .build();
    JsonFactory skipping =
        FACTORY
            .rebuild()
            .disable(TokenStreamFactory.Feature.CANONICALIZE_PROPERTY_NAMES)
            .streamReadConstraints(bounds)
            .build();
    try (JsonParser parser = skipping.createParser(ObjectReadContext.empty(), in)) {
      if (parser.nextToken() == JsonToken.START_OBJECT) {
        for (String name; (name = parser.nextName()) != null; ) {
          JsonToken token = parser.nextToken();
          if (name.equals("id") && token.isScalarValue() && parser.getStringLength() <= 1000) {
            found.put(name, value(parser, token, 0, 0));
          } else if (name.equals("method") || name.equals("result") || name.equals("error")) {
            found.put(name, null);
          }
          parser.skipChildren();
        }
      }
    } catch (JacksonException | NumberFormatException e) {
      // What was found before the fault still tells whose message this was.
    }
    return found.build();
  }

  private static @Nullable Object value(JsonParser parser, JsonToken token, int levels, int max) {
    return switch (token.id()) {
      case JsonTokenId.ID_STRING -> parser.getString();
      case JsonTokenId.ID_NUMBER_INT -> parser.getNumberValue();
      case JsonTokenId.ID_NUMBER_FLOAT -> decimal(parser);
      case JsonTokenId.ID_TRUE -> true;
      case JsonTokenId.ID_FALSE -> false;
      case JsonTokenId.ID_START_OBJECT -> object(parser, deeper(levels, max), max);
      case JsonTokenId.ID_START_ARRAY -> array(parser, deeper(levels, max), max, Integer.MAX_VALUE);
      default -> null;
    };
  }

  private static Number decimal(JsonParser parser) {
    BigDecimal decimal = parser.getDecimalValue();
    // A BigDecimal has no negative zero.
    return decimal.signum() == 0 && parser.getString().startsWith("-") ? (Number) (-0.0) : decimal;
  }

  private static JsonObject object(JsonParser parser, int levels, int max) {
    JsonObject.Builder builder = JsonObject.builder();
    for (String name; (name = parser.nextName()) != null; ) {
      if (name.length() > MAX_REMEMBERED_NAME) {
        reading = FACTORY.copy();
      }
      builder.putValue(name, value(parser, parser.nextToken(), levels, max));
    }
    return builder.build();
  }

  private static JsonArray array(JsonParser parser, int levels, int max, int maxBatch) {
    @Nullable Object[] elements = new Object[4];
    int size = 0;
    for (JsonToken token; (token = parser.nextToken()) != JsonToken.END_ARRAY; ) {
      if (size == maxBatch) {
        throw new OverLimit("The batch is over the limit of " + maxBatch + " messages");
      } else if (size == elements.length) {
        elements = Arrays.copyOf(elements, 2 * size);
      }
      elements[size++] = value(parser, token, levels, max);
    }
    return new JsonArray(elements, size);
  }

  private static int deeper(int levelsLeft, int max) {
    if (levelsLeft == 0) {
      throw new OverLimit("Values nest deeper than the limit of " + max + " (maxDepth)");
    }
    return levelsLeft - 1;
  }

  private static JsonException failure(String cause, @Nullable TokenStreamLocation at) {
    return new JsonException(
        at == null || at.getLineNr() < 0
            ? cause
            : cause + " at line " + at.getLineNr() + ", column " + at.getColumnNr());
  }

  /** The text may well be JSON, so its sender is told under its id. */
  static final class OverLimit extends JsonException {
    OverLimit(String message) {
      super(message);
    }
  }
}
