package dev.chela.mcp.schema.internal.constraints;

import static java.util.Objects.requireNonNull;

import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.schema.internal.binding.DecimalModel;
import dev.chela.mcp.schema.internal.binding.Problems;
import dev.chela.mcp.schema.internal.binding.SchemaWriter;
import dev.chela.mcp.schema.internal.patterns.MeteredText;
import dev.chela.mcp.schema.internal.reflect.Annotations;
import dev.chela.mcp.schema.internal.reflect.JavaType;
import java.lang.annotation.Annotation;
import java.lang.reflect.Array;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.MonthDay;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.Year;
import java.time.YearMonth;
import java.time.ZoneOffset;
import java.time.chrono.ChronoLocalDate;
import java.time.temporal.TemporalAccessor;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Calendar;
import java.util.Collection;
import java.util.Collections;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.jspecify.annotations.Nullable;

/**
 * One rule of a standard Jakarta Validation constraint.
 *
 * @param expected what a value must be, in a phrase such as "at least 1"
 * @param keywords the rule in JSON Schema; null if only a description can say it
 * @param test the rule for a value that is not null
 * @param note the annotation's own message, ready to follow a sentence
 */
public record Constraint(
    String expected, @Nullable JsonObject keywords, Predicate<Object> test, String note) {
  private static final Pattern EMAIL =
      Pattern.compile(
          "(?=.{1,320}$)(?:[^\\s\\p{Cntrl}@.,;:<>()\\[\\]\\\\\"]+(?:\\.(?!@))?)++@"
              + "(?:[\\p{L}\\p{N}][\\p{L}\\p{N}_-]*+(?<!-)(?:\\.(?!$)|$))++(?<!\\.)");

  /** Syntax that JavaScript, whose dialect schemas use, lacks or reads in another way. */
  private static final Pattern ONLY_JAVA =
      Pattern.compile(
          "\\(\\?[a-zA-Z>-]|\\\\[^bBdDfnrsStuwW1-9^$\\\\.*+?()\\[\\]{}|/]|[*+?}]\\+|&&|\\[[^\\]]*\\[");

  private static final Set<String> REQUIRING = Set.of("NotNull", "NotEmpty", "NotBlank");

  /** Returns whether a type has a constraint that null breaks. */
  public static boolean requires(JavaType type) {
    return type.constraints.stream()
        .anyMatch(
            one ->
                Annotations.isStandard(one)
                    && REQUIRING.contains(one.annotationType().getSimpleName()));
  }

  /** Returns the rules of a type's standard constraints, and reports those that cannot apply. */
  static List<Constraint> of(JavaType type, Consumer<String> report) {
    List<Constraint> all = new ArrayList<>();
    for (Annotation annotation : type.constraints) {
      String name = "@" + annotation.annotationType().getSimpleName();
      try {
        List<Constraint> rules =
            Annotations.isStandard(annotation) ? rules(annotation, type.raw) : List.of();
        String message = String.valueOf(Annotations.element(annotation, "message"));
        if (rules == null) {
          report.accept(name + " does not apply to " + type + ". Remove it, or change the type.");
          continue;
        }
        for (Constraint rule : rules) {
          String note = message.contains("{") ? "" : " " + Problems.sentence(message);
          all.add(new Constraint(rule.expected, rule.keywords, rule.test, note));
        }
      } catch (PatternSyntaxException e) {
        report.accept("correct the regexp of " + name + ": " + e.getDescription() + ".");
      } catch (NumberFormatException e) {
        report.accept("correct the value of " + name + ", which is not a number.");
      }
    }
    return all;
  }

  private static @Nullable List<Constraint> rules(Annotation annotation, Class<?> raw) {
    String name = annotation.annotationType().getSimpleName();
    boolean text = CharSequence.class.isAssignableFrom(raw);
    boolean inclusive = !Boolean.FALSE.equals(Annotations.element(annotation, "inclusive"));
    Object value = Annotations.element(annotation, "value");
    return switch (name) {
      case "NotNull" -> List.of();
      case "Null" -> rule("null", null, any -> false);
      case "NotEmpty" -> size(raw, 1, Integer.MAX_VALUE);
      case "Size" -> size(raw, integer(annotation, "min"), integer(annotation, "max"));
      case "NotBlank" ->
          !text
              ? null
              : rule(
                  "text that is not blank",
                  JsonObject.of("minLength", 1, "pattern", "\\S"),
                  any -> !any.toString().isBlank());
      case "Min", "DecimalMin" -> limit(raw, value, 1, inclusive);
      case "Max", "DecimalMax" -> limit(raw, value, -1, inclusive);
      case "Positive", "PositiveOrZero" -> limit(raw, 0, 1, name.endsWith("Zero"));
      case "Negative", "NegativeOrZero" -> limit(raw, 0, -1, name.endsWith("Zero"));
      case "Digits" -> digits(raw, integer(annotation, "integer"), integer(annotation, "fraction"));
      case "Pattern" -> text ? pattern(annotation) : null;
      case "Email" -> text ? email(annotation) : null;
      case "AssertTrue", "AssertFalse" -> {
        Boolean wanted = name.equals("AssertTrue");
        yield raw == boolean.class || raw == Boolean.class
            ? rule(wanted.toString(), JsonObject.of("const", wanted), wanted::equals)
            : null;
      }
      case "Past" -> time(raw, "in the past", order -> order < 0);
      case "PastOrPresent" -> time(raw, "in the past or present", order -> order <= 0);
      case "Future" -> time(raw, "in the future", order -> order > 0);
      case "FutureOrPresent" -> time(raw, "in the present or future", order -> order >= 0);
      default -> null;
    };
  }

  private static List<Constraint> rule(
      String expected, @Nullable JsonObject keywords, Predicate<Object> test) {
    return List.of(new Constraint(expected, keywords, test, ""));
  }

  private static int integer(Annotation annotation, String name) {
    return (Integer) requireNonNull(Annotations.element(annotation, name));
  }

  private static @Nullable List<Constraint> size(Class<?> raw, int min, int max) {
    String keyword;
    String unit;
    if (CharSequence.class.isAssignableFrom(raw)) {
      keyword = "Length";
      unit = "character";
    } else if (Map.class.isAssignableFrom(raw)) {
      keyword = "Properties";
      unit = "member";
    } else if (raw.isArray() || Collection.class.isAssignableFrom(raw)) {
      keyword = "Items";
      unit = raw == byte[].class ? "byte" : "element";
    } else {
      return null;
    }
    boolean open = max == Integer.MAX_VALUE;
    String range =
        open
            ? "at least " + min
            : min == max ? "exactly " + max : min == 0 ? "at most " + max : min + " to " + max;
    return rule(
        range + " " + unit + ((open ? min : max) == 1 ? "" : "s"),
        raw == byte[].class
            ? null
            : JsonObject.EMPTY
                .withOptional("min" + keyword, min == 0 ? null : min)
                .withOptional("max" + keyword, open ? null : max),
        value -> size(value) >= min && size(value) <= max);
  }

  /** Returns a size as schemas count it, by code point for text; -1 if the value has none. */
  private static int size(Object value) {
    if (value instanceof CharSequence text) {
      return Character.codePointCount(text, 0, text.length());
    } else if (value instanceof Collection<?> collection) {
      return collection.size();
    } else if (value instanceof Map<?, ?> map) {
      return map.size();
    }
    return value.getClass().isArray() ? Array.getLength(value) : -1;
  }

  private static boolean isNumber(Class<?> raw) {
    return Number.class.isAssignableFrom(raw)
        || (raw.isPrimitive() && raw != boolean.class && raw != char.class);
  }

  private static @Nullable List<Constraint> number(
      Class<?> raw, String expected, @Nullable JsonObject keywords, Predicate<BigDecimal> test) {
    return !isNumber(raw) && !CharSequence.class.isAssignableFrom(raw)
        ? null
        : rule(
            expected,
            isNumber(raw) ? keywords : null,
            value -> {
              BigDecimal decimal = DecimalModel.decimal(value.toString());
              return decimal != null && DecimalModel.isBounded(decimal) && test.test(decimal);
            });
  }

  private static @Nullable List<Constraint> limit(
      Class<?> raw, @Nullable Object value, int side, boolean inclusive) {
    BigDecimal limit = new BigDecimal(String.valueOf(value));
    String words =
        side > 0
            ? (inclusive ? "at least " : "more than ")
            : (inclusive ? "at most " : "less than ");
    String keyword = (inclusive ? "m" : "exclusiveM") + (side > 0 ? "inimum" : "aximum");
    return number(
        raw,
        words + limit.toPlainString(),
        JsonObject.of(keyword, Json.parse(limit.toString())),
        number -> number.compareTo(limit) * side >= (inclusive ? 0 : 1));
  }

  private static @Nullable List<Constraint> digits(Class<?> raw, int integer, int fraction) {
    return number(
        raw,
        "at most " + integer + " digits before the point and " + fraction + " after it",
        null,
        number ->
            number.abs().compareTo(BigDecimal.ONE.scaleByPowerOfTen(integer)) < 0
                && number.stripTrailingZeros().scale() <= fraction);
  }

  private static List<Constraint> pattern(Annotation annotation) {
    String regexp = String.valueOf(Annotations.element(annotation, "regexp"));
    Object[] flags = (Object[]) requireNonNull(Annotations.element(annotation, "flags"));
    int bits = 0;
    for (Object flag : flags) {
      try {
        bits |= Pattern.class.getField(flag.toString()).getInt(null);
      } catch (ReflectiveOperationException e) {
        throw Annotations.unchecked(e);
      }
    }
    Pattern pattern = Pattern.compile(regexp, bits);
    // The annotation means the whole text, but a schema's pattern may match anywhere in it.
    return rule(
        "text that matches " + regexp + (bits == 0 ? "" : " " + Arrays.toString(flags)),
        bits != 0 || ONLY_JAVA.matcher(regexp).find()
            ? null
            : JsonObject.of("pattern", "^(?:" + regexp + ")$"),
        value -> {
          try {
            return pattern.matcher(new MeteredText((CharSequence) value)).matches();
          } catch (StackOverflowError | MeteredText.Exhausted e) {
            // A repeated group takes a frame for each repeat. What cannot be checked is refused.
            return false;
          }
        });
  }

  private static List<Constraint> email(Annotation annotation) {
    List<Constraint> rules =
        new ArrayList<>(
            rule(
                "an email address",
                JsonObject.of("format", "email"),
                value -> size(value) == 0 || EMAIL.matcher((CharSequence) value).matches()));
    if (!".*".equals(Annotations.element(annotation, "regexp"))) {
      rules.addAll(pattern(annotation));
    }
    return rules;
  }

  private static @Nullable List<Constraint> time(Class<?> raw, String when, IntPredicate test) {
    boolean applies =
        (TemporalAccessor.class.isAssignableFrom(raw) && !raw.isEnum() && raw != ZoneOffset.class)
            || Date.class.isAssignableFrom(raw)
            || Calendar.class.isAssignableFrom(raw);
    return applies ? rule("a time " + when, null, value -> test.test(compareToNow(value))) : null;
  }

  @SuppressWarnings("JavaUtilDate") // The user's declaration picks the class.
  private static int compareToNow(Object value) {
    OffsetDateTime now = OffsetDateTime.now(java.time.ZoneId.systemDefault());
    if (value instanceof Date date) {
      return Instant.ofEpochMilli(date.getTime()).compareTo(now.toInstant());
    } else if (value instanceof Calendar calendar) {
      return calendar.toInstant().compareTo(now.toInstant());
    } else if (value instanceof ChronoLocalDate date) {
      return Long.compare(date.toEpochDay(), now.toLocalDate().toEpochDay());
    } else if (value instanceof LocalDateTime time) {
      return time.compareTo(now.toLocalDateTime());
    } else if (value instanceof LocalTime time) {
      return time.compareTo(now.toLocalTime());
    } else if (value instanceof OffsetTime time) {
      return time.compareTo(now.toOffsetTime());
    } else if (value instanceof Year year) {
      return year.compareTo(Year.from(now));
    } else if (value instanceof YearMonth month) {
      return month.compareTo(YearMonth.from(now));
    } else if (value instanceof MonthDay day) {
      return day.compareTo(MonthDay.from(now));
    }
    return Instant.from((TemporalAccessor) value).compareTo(now.toInstant());
  }

  /** Says how a value breaks the first rule that it does; null if it keeps them all. */
  static @Nullable String broken(List<Constraint> rules, Object value) {
    for (Constraint rule : rules) {
      if (!rule.test.test(value)) {
        return "expected " + rule.expected + " but got " + show(value) + "." + rule.note;
      }
    }
    return null;
  }

  private static String show(Object value) {
    if (value instanceof Number || value instanceof Boolean) {
      return value.toString();
    } else if (value instanceof CharSequence
        || value instanceof TemporalAccessor
        || value instanceof Date) {
      return Json.describe(value.toString());
    }
    return size(value) < 0 ? "another value" : String.valueOf(size(value));
  }

  /** Returns a schema that also states this rule. */
  JsonObject addTo(JsonObject schema) {
    if (keywords == null) {
      return SchemaWriter.describe(schema, "Expects " + expected + ".");
    } else if (Collections.disjoint(schema.keySet(), keywords.keySet())) {
      return schema.withAll(keywords);
    }
    for (Map.Entry<String, @Nullable Object> keyword : keywords.entrySet()) {
      String name = keyword.getKey();
      BigDecimal earlier = DecimalModel.decimal(schema.number(name));
      BigDecimal later = DecimalModel.decimal(keywords.number(name));
      if (earlier != null && later != null) {
        boolean lower = name.startsWith("min") || name.endsWith("Minimum");
        schema =
            (later.compareTo(earlier) > 0) == lower
                ? schema.with(name, keyword.getValue())
                : schema;
      } else if (schema.containsKey(name)) {
        List<@Nullable Object> all = new ArrayList<>(schema.list("allOf"));
        all.add(JsonObject.of(name, keyword.getValue()));
        schema = schema.with("allOf", all);
      } else {
        schema = schema.with(name, keyword.getValue());
      }
    }
    return schema;
  }
}
