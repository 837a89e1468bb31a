package dev.chela.mcp.schema.internal.binding;

import static dev.chela.mcp.schema.Fixtures.TYPES;
import static dev.chela.mcp.schema.Fixtures.assertValid;
import static dev.chela.mcp.schema.Fixtures.json;
import static dev.chela.mcp.schema.Fixtures.judge;
import static dev.chela.mcp.schema.Fixtures.problems;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.schema.JsonType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.URI;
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
import java.util.Locale;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class ScalarsTest {
  enum Level {
    INFO,
    CRITICAL {
      @Override
      public String toString() {
        return "not the name";
      }
    }
  }

  static Stream<Arguments> accepted() {
    return Stream.of(
        arguments(int.class, "'890'", 890),
        arguments(int.class, "3.0", 3),
        arguments(int.class, "'1e3'", 1000),
        arguments(int.class, "-0.0", 0),
        arguments(int.class, "-2147483648", Integer.MIN_VALUE),
        arguments(Long.class, "5", 5L),
        arguments(Long.class, "9007199254740993", 9007199254740993L),
        arguments(long.class, "'9007199254740993.0'", 9007199254740993L),
        arguments(short.class, "-32768", Short.MIN_VALUE),
        arguments(byte.class, "127", Byte.MAX_VALUE),
        arguments(BigInteger.class, "7", BigInteger.valueOf(7)),
        arguments(BigInteger.class, "1e30", BigInteger.TEN.pow(30)),
        arguments(BigDecimal.class, "1234567890.123456789", new BigDecimal("1234567890.123456789")),
        arguments(BigDecimal.class, "'1.10'", new BigDecimal("1.10")),
        arguments(BigDecimal.class, "2", new BigDecimal("2")),
        arguments(Number.class, "'2'", 2),
        arguments(Number.class, "2.50", new BigDecimal("2.50")),
        arguments(double.class, "2", 2.0),
        arguments(double.class, "'0.1'", 0.1),
        arguments(float.class, "0.1", 0.1f),
        arguments(boolean.class, "'false'", false),
        arguments(Boolean.class, "'True'", true),
        arguments(char.class, "'é'", 'é'),
        arguments(String.class, "'[1]'", "[1]"),
        arguments(String.class, "''", ""),
        arguments(Object.class, "'3'", "3"),
        arguments(Level.class, "'CRITICAL'", Level.CRITICAL));
  }

  @ParameterizedTest
  @MethodSource("accepted")
  void aValueWithOneMeaningBindsExactly(Class<?> type, String given, Object expected) {
    assertThat((Object) TYPES.of(type).bind(json(given))).isEqualTo(expected);
  }

  static Stream<Arguments> refused() {
    String intRange = "an integer from -2147483648 to 2147483647";
    String uuid = "a UUID such as 123e4567-e89b-12d3-a456-426614174000";
    return Stream.of(
        arguments(int.class, "'abc'", "an integer"),
        arguments(int.class, "''", "an integer"),
        arguments(int.class, "3.5", "an integer"),
        arguments(int.class, "1e-999999999", "an integer"),
        arguments(int.class, "true", "an integer"),
        arguments(Integer.class, "null", "an integer"),
        arguments(int.class, "3000000000", intRange),
        arguments(int.class, "1e999999999", intRange),
        arguments(int.class, "'1e2147483647'", intRange),
        arguments(byte.class, "128", "an integer from -128 to 127"),
        arguments(
            long.class,
            "9223372036854775808",
            "an integer from -9223372036854775808 to 9223372036854775807"),
        arguments(BigInteger.class, "1e999999999", "an integer of at most 1000 digits"),
        arguments(
            BigDecimal.class,
            "1e-999999999",
            "a number of at most 1000 digits on each side of the point"),
        arguments(double.class, "'NaN'", "a number"),
        arguments(
            double.class,
            "1e999999999",
            "a number from -1.7976931348623157E308 to 1.7976931348623157E308"),
        arguments(float.class, "1e39", "a number from -3.4028235E38 to 3.4028235E38"),
        arguments(boolean.class, "1", "a boolean"),
        arguments(boolean.class, "'yes'", "a boolean"),
        arguments(String.class, "1.10", "a string"),
        arguments(String.class, "1", "a string"),
        arguments(char.class, "'ab'", "a single character"),
        arguments(byte[].class, "'a b'", "Base64 text"),
        arguments(UUID.class, "'1-2-3-4-5'", uuid),
        arguments(URI.class, "'a b'", "a URI such as https://example.com/a%20b"),
        arguments(LocalDate.class, "'2026-02-30'", "a date such as 2026-01-31"),
        arguments(Duration.class, "90", "an ISO 8601 duration such as PT1H30M"),
        arguments(
            OffsetDateTime.class,
            "'2026-01-31T09:30:00'",
            "a date and time with its offset, such as 2026-01-31T09:30:00+01:00"));
  }

  @ParameterizedTest
  @MethodSource("refused")
  void anyOtherValueIsRefusedWithWhatWasExpected(Class<?> type, String given, String expected) {
    assertThat(problems(() -> TYPES.of(type).bind(json(given))))
        .containsExactly(
            "Argument $: expected " + expected + " but got " + Json.write(json(given)) + ".");
  }

  static Stream<Arguments> texts() {
    return Stream.of(
        arguments(LocalDate.class, "2026-01-31", "date"),
        arguments(OffsetDateTime.class, "2026-01-31T09:30:00+05:30", "date-time"),
        arguments(Instant.class, "2026-01-31T09:30:00Z", "date-time"),
        arguments(UUID.class, "123e4567-e89b-12d3-a456-426614174000", "uuid"),
        arguments(URI.class, "https://example.com/a%20b?c=d", "uri"),
        arguments(Duration.class, "PT-0.5S", null),
        arguments(Period.class, "P1Y2M3D", null),
        arguments(LocalDateTime.class, "2026-01-31T09:30:00", null),
        arguments(LocalTime.class, "09:30:00", null),
        arguments(OffsetTime.class, "09:30:00-08:00", null),
        arguments(ZonedDateTime.class, "2026-10-25T02:30:00+01:00[Europe/Paris]", null),
        arguments(Year.class, "476", null),
        arguments(YearMonth.class, "+12026-01", null),
        arguments(MonthDay.class, "--02-29", null),
        arguments(ZoneId.class, "Europe/Paris", null),
        arguments(ZoneOffset.class, "+01:00", null),
        arguments(byte[].class, "AP8=", null));
  }

  @ParameterizedTest
  @MethodSource("texts")
  <T> void timesAndIdentifiersAreStringsBothWays(Class<T> raw, String text, String format) {
    JsonType<T> type = TYPES.of(raw);
    T value = type.bind(text);
    assertThat(type.encode(value)).isEqualTo(text);
    assertThat(TYPES.encode(value)).isEqualTo(text);
    assertThat(type.inputSchema().string("format")).isEqualTo(format);
    assertThat(type.inputSchema()).containsEntry("type", "string");
    assertThat(type.outputSchema()).containsEntry("type", "string");
    assertThat(type.isStructured()).isFalse();
    assertValid(judge(type.inputSchema()), text);
    assertValid(judge(type.outputSchema()), text);
  }

  @Test
  void valuesOutsideTheStandardFormatsStillMatchTheOutputSchema() {
    assertValid(judge(TYPES.of(LocalDate.class).outputSchema()), TYPES.encode(LocalDate.MAX));
    assertValid(judge(TYPES.of(URI.class).outputSchema()), TYPES.encode(URI.create("../café")));
  }

  @Test
  void aWrongEnumValueListsTheAllowedOnes() {
    assertThat(problems(() -> TYPES.of(Level.class).bind("LOUD")))
        .containsExactly("Argument $: expected one of \"INFO\", \"CRITICAL\" but got \"LOUD\".");
    assertThat(TYPES.encode(Level.CRITICAL)).isEqualTo("CRITICAL");
  }

  @Test
  void aTurkishLocaleChangesNothing() {
    Locale before = Locale.getDefault();
    Locale.setDefault(Locale.forLanguageTag("tr-TR"));
    try {
      assertThat(TYPES.of(Level.class).bind("INFO")).isEqualTo(Level.INFO);
      assertThat(TYPES.of(double.class).bind("1.5")).isEqualTo(1.5);
      assertThat(problems(() -> TYPES.of(Level.class).bind("critical")))
          .containsExactly(
              "Argument $: expected one of \"INFO\", \"CRITICAL\" but got \"critical\". Did you mean \"CRITICAL\"?");
    } finally {
      Locale.setDefault(before);
    }
  }
}
