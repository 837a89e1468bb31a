package dev.chela.mcp.schema.internal.binding;

import static java.time.format.DateTimeFormatter.ISO_LOCAL_DATE_TIME;
import static java.time.format.DateTimeFormatter.ISO_LOCAL_TIME;
import static java.time.format.DateTimeFormatter.ISO_OFFSET_DATE_TIME;
import static java.time.format.DateTimeFormatter.ISO_OFFSET_TIME;
import static java.time.format.DateTimeFormatter.ISO_ZONED_DATE_TIME;

import dev.chela.mcp.protocol.JsonObject;
import java.net.URI;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.MonthDay;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.Period;
import java.time.Year;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Base64;
import java.util.Locale;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A value that is written as a string: a time, a UUID, a URI, a character or bytes. */
public final class TextModel<T> extends Model {
  private final Class<T> type;
  private final String expected;
  private final Function<String, T> parser;
  private final Function<T, String> printer;

  /** Returns the model, or null if the class is not one of these. */
  public static @Nullable Model of(Class<?> raw) {
    // The formatters always print seconds. RFC 3339 requires them, and toString drops a zero.
    return switch (raw.getName()) {
      case "char", "java.lang.Character" ->
          new TextModel<>(Character.class, "a single character", TextModel::character);
      case "[B" ->
          new TextModel<>(
              byte[].class,
              "Base64 text",
              Base64.getDecoder()::decode,
              Base64.getEncoder()::encodeToString);
      case "java.util.UUID" ->
          new TextModel<>(
              UUID.class, "a UUID such as 123e4567-e89b-12d3-a456-426614174000", TextModel::uuid);
      case "java.net.URI" ->
          new TextModel<>(URI.class, "a URI such as https://example.com/a%20b", URI::create);
      case "java.time.Instant" ->
          new TextModel<>(
              Instant.class,
              "a date and time with its offset, such as 2026-01-31T09:30:00Z",
              Instant::parse);
      case "java.time.OffsetDateTime" ->
          new TextModel<>(
              OffsetDateTime.class,
              "a date and time with its offset, such as 2026-01-31T09:30:00+01:00",
              OffsetDateTime::parse,
              ISO_OFFSET_DATE_TIME::format);
      case "java.time.ZonedDateTime" ->
          new TextModel<>(
              ZonedDateTime.class,
              "a date and time with its offset, such as 2026-01-31T09:30:00+01:00[Europe/Paris]",
              ZonedDateTime::parse,
              ISO_ZONED_DATE_TIME::format);
      case "java.time.LocalDateTime" ->
          new TextModel<>(
              LocalDateTime.class,
              "a date and time with no offset, such as 2026-01-31T09:30:00",
              LocalDateTime::parse,
              ISO_LOCAL_DATE_TIME::format);
      case "java.time.LocalDate" ->
          new TextModel<>(LocalDate.class, "a date such as 2026-01-31", LocalDate::parse);
      case "java.time.LocalTime" ->
          new TextModel<>(
              LocalTime.class, "a time such as 09:30:00", LocalTime::parse, ISO_LOCAL_TIME::format);
      case "java.time.OffsetTime" ->
          new TextModel<>(
              OffsetTime.class,
              "a time such as 09:30:00+01:00",
              OffsetTime::parse,
              ISO_OFFSET_TIME::format);
      case "java.time.Year" ->
          new TextModel<>(
              Year.class,
              "a string with a year such as 2026",
              text -> Year.of(Integer.parseInt(text)));
      case "java.time.YearMonth" ->
          new TextModel<>(
              YearMonth.class,
              "a month such as 2026-01",
              YearMonth::parse,
              DateTimeFormatter.ofPattern("uuuu-MM", Locale.ROOT)::format);
      case "java.time.MonthDay" ->
          new TextModel<>(MonthDay.class, "a month and day such as --01-31", MonthDay::parse);
      case "java.time.Duration" ->
          new TextModel<>(Duration.class, "an ISO 8601 duration such as PT1H30M", Duration::parse);
      case "java.time.Period" ->
          new TextModel<>(Period.class, "an ISO 8601 period such as P1Y2M3D", Period::parse);
      case "java.time.ZoneId", "java.time.ZoneRegion" ->
          new TextModel<>(ZoneId.class, "a time zone such as Europe/Paris", ZoneId::of);
      case "java.time.ZoneOffset" ->
          new TextModel<>(ZoneOffset.class, "an offset such as +01:00", ZoneOffset::of);
      default -> null;
    };
  }

  private TextModel(Class<T> type, String expected, Function<String, T> parser) {
    this(type, expected, parser, String::valueOf);
  }

  private TextModel(
      Class<T> type, String expected, Function<String, T> parser, Function<T, String> printer) {
    this.type = type;
    this.expected = expected;
    this.parser = parser;
    this.printer = printer;
  }

  private static Character character(String text) {
    if (text.length() != 1) {
      throw new IllegalArgumentException();
    }
    return text.charAt(0);
  }

  private static UUID uuid(String text) {
    // UUID.fromString also takes "1-2-3-4-5".
    UUID uuid = UUID.fromString(text);
    if (!uuid.toString().equalsIgnoreCase(text)) {
      throw new IllegalArgumentException();
    }
    return uuid;
  }

  @Override
  public JsonObject schema(SchemaWriter writer) {
    JsonObject string = JsonObject.of("type", "string");
    // Clients check a result's formats, and Java has values outside them: LocalDate.MAX, an offset
    // with seconds, a relative URI. So those formats only guide input.
    boolean input = writer.isInput();
    JsonObject described = string.with("description", "A" + expected.substring(1) + ".");
    return switch (type.getSimpleName()) {
      case "Character" -> string.with("minLength", 1).with("maxLength", 1);
      case "byte[]" -> string.with("contentEncoding", "base64");
      case "UUID" -> string.with("format", "uuid");
      case "URI" -> input ? string.with("format", "uri") : described;
      case "LocalDate" -> input ? string.with("format", "date") : described;
      case "Instant", "OffsetDateTime" -> input ? string.with("format", "date-time") : described;
      default -> described;
    };
  }

  @Override
  public @Nullable JsonObject keySchema(SchemaWriter writer) {
    return type == UUID.class ? JsonObject.of("format", "uuid") : null;
  }

  @Override
  public Object bind(@Nullable Object json, Mode mode, int depth) {
    try {
      return json instanceof String text ? parser.apply(text) : Problems.mismatch(this, json);
    } catch (IllegalArgumentException | DateTimeException | ArithmeticException e) {
      return Problems.mismatch(this, json);
    }
  }

  @Override
  public Object encode(@Nullable Object value, int depth) {
    return type.isInstance(value) ? printer.apply(type.cast(value)) : unfit(value);
  }

  @Override
  public String expected() {
    return expected;
  }

  @Override
  public boolean hasEmptyText() {
    return type == byte[].class;
  }
}
