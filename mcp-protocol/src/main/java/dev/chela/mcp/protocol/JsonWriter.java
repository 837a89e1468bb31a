package dev.chela.mcp.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.PrettyPrinter;
import tools.jackson.core.io.SerializedString;
import tools.jackson.core.util.DefaultIndenter;
import tools.jackson.core.util.DefaultPrettyPrinter;
import tools.jackson.core.util.Separators;

/** Writes JSON values with Jackson. */
final class JsonWriter {
  private JsonWriter() {}

  static String toText(@Nullable Object value, boolean indented) {
    ByteArrayOutputStream out = new ByteArrayOutputStream(64);
    write(value, out, indented);
    return out.toString(UTF_8);
  }

  static void write(@Nullable Object value, OutputStream out, boolean indented) {
    ObjectWriteContext context = indented ? Indented.context() : ObjectWriteContext.empty();
    try (JsonGenerator generator = JsonReader.FACTORY.createGenerator(context, out)) {
      value(generator, value, !indented);
    }
  }

  private static void value(JsonGenerator out, @Nullable Object value, boolean compact) {
    if (value instanceof String string) {
      out.writeString(wellFormed(string));
    } else if (value instanceof JsonObject object) {
      if (object.keepsEncoding && compact) {
        out.writeRawValue(encoding(object));
      } else {
        members(out, object, compact);
      }
    } else if (value instanceof Integer number) {
      out.writeNumber(number);
    } else if (value instanceof JsonArray array) {
      out.writeStartArray();
      for (int i = 0; i < array.size(); i++) {
        value(out, array.get(i), compact);
      }
      out.writeEndArray();
    } else if (value instanceof Boolean bool) {
      out.writeBoolean(bool);
    } else if (value == null) {
      out.writeNull();
    } else {
      out.writeNumber(value.toString());
    }
  }

  private static void members(JsonGenerator out, JsonObject object, boolean compact) {
    out.writeStartObject();
    for (int i = 0; i < object.size(); i++) {
      out.writeName(wellFormed(object.nameAt(i)));
      value(out, object.valueAt(i), compact);
    }
    out.writeEndObject();
  }

  private static SerializedString encoding(JsonObject object) {
    SerializedString encoded = object.encoded;
    if (encoded == null) {
      ByteArrayOutputStream bytes = new ByteArrayOutputStream(512);
      try (JsonGenerator out =
          JsonReader.FACTORY.createGenerator(ObjectWriteContext.empty(), bytes)) {
        members(out, object, true);
      }
      encoded = new SerializedString(bytes.toString(UTF_8));
      object.encoded = encoded;
    }
    return encoded;
  }

  /** Replaces half a surrogate pair with U+FFFD: strict peers refuse a message that has one. */
  private static String wellFormed(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (Character.isSurrogate(text.charAt(i))) {
        return repair(text, i);
      }
    }
    return text;
  }

  private static String repair(String text, int from) {
    char[] repaired = null;
    for (int i = from; i < text.length(); i++) {
      if (!Character.isSurrogate(text.charAt(i))) {
        continue;
      }
      if (Character.isSupplementaryCodePoint(text.codePointAt(i))) {
        i++;
      } else {
        repaired = repaired == null ? text.toCharArray() : repaired;
        repaired[i] = '\uFFFD';
      }
    }
    return repaired == null ? text : new String(repaired);
  }

  /** Two-space indentation, as JavaScript programs print JSON. */
  private static final class Indented extends ObjectWriteContext.Base {
    static ObjectWriteContext context() {
      return new Indented();
    }

    @Override
    public PrettyPrinter getPrettyPrinter() {
      DefaultIndenter indenter = new DefaultIndenter("  ", "\n");
      return new DefaultPrettyPrinter(
              Separators.createDefaultInstance()
                  .withObjectNameValueSpacing(Separators.Spacing.AFTER)
                  .withObjectEmptySeparator("")
                  .withArrayEmptySeparator(""))
          .withObjectIndenter(indenter)
          .withArrayIndenter(indenter);
    }
  }
}
