package dev.chela.cli.console;

import dev.chela.cli.ChelaException;
import dev.chela.mcp.protocol.JsonObject;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.URI;
import java.net.URISyntaxException;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One field of a form: how to ask for it, and what a typed line means. */
record FormField(String name, JsonObject schema, boolean required) {
  /** Stands for an empty text or no choices, since an empty line takes the default. */
  private static final String NONE = ":none";

  private record Choice(Object value, String label) {
    boolean isCalled(String text) {
      return label.equalsIgnoreCase(text) || value.toString().equalsIgnoreCase(text);
    }
  }

  static List<FormField> allOf(JsonObject form) {
    JsonObject fields = form.object("properties");
    List<String> required = form.strings("required");
    return fields.keySet().stream()
        .map(name -> new FormField(name, fields.object(name), required.contains(name)))
        .toList();
  }

  boolean isBoolean() {
    return type().equals("boolean");
  }

  String label() {
    return schema.string("title", name);
  }

  String description() {
    return schema.string("description", "");
  }

  /** Returns a line for each choice. */
  List<String> menu() {
    List<String> lines = new ArrayList<>();
    boolean numbered = isNumbered();
    for (Choice choice : choices()) {
      lines.add((numbered ? (lines.size() + 1) + ") " : "- ") + Console.oneLine(choice.label));
    }
    return lines;
  }

  String prompt() {
    Object fallback = schema.get("default");
    return label()
        + " ("
        + expected()
        + (required || fallback != null ? ")" : ", optional)")
        + (fallback == null ? "" : " [" + show(fallback) + "]")
        + ":";
  }

  /**
   * Returns the value that a line stands for, or null to leave the field out.
   *
   * @throws ChelaException if the line does not fit
   */
  @Nullable Object read(String line) {
    if (line.isBlank()) {
      if (required && schema.get("default") == null) {
        throw new ChelaException("This needs an answer.");
      }
      return schema.get("default");
    }
    Object value = parse(line.strip().equals(NONE) ? "" : line);
    if (value == null) {
      throw new ChelaException("Expected " + expected() + ".");
    }
    return value;
  }

  private @Nullable Object parse(String line) {
    String text = line.strip();
    if (type().equals("array")) {
      return several(text);
    } else if (!choices().isEmpty()) {
      return pick(text);
    } else if (isBoolean()) {
      return text.matches("(?i)y|yes|true|n|no|false") ? text.matches("(?i)[yt].*") : null;
    }
    try {
      if (type().equals("integer") || type().equals("number")) {
        Number number = type().equals("integer") ? new BigInteger(text) : new BigDecimal(text);
        return within(number, "minimum", "maximum") ? number : null;
      }
      String value = schema.containsKey("format") ? text : line;
      return hasFormat(value)
              && within(value.codePointCount(0, value.length()), "minLength", "maxLength")
          ? value
          : null;
    } catch (NumberFormatException | DateTimeException | URISyntaxException e) {
      return null;
    }
  }

  private boolean hasFormat(String text) throws URISyntaxException {
    return switch (schema.string("format", "")) {
      case "email" -> text.matches("[^@\\s]+@[^@\\s]+");
      case "uri" -> new URI(text).isAbsolute();
      case "date" -> LocalDate.parse(text).toString().equals(text);
      // Java would do without the seconds, but RFC 3339 does not.
      case "date-time" -> OffsetDateTime.parse(text).getYear() >= 0 && text.matches(".{16}:.*");
      default -> true;
    };
  }

  private @Nullable List<Object> several(String text) {
    Set<Object> picked = new LinkedHashSet<>();
    // A choice's own name may have a comma.
    for (String part : pick(text) != null ? List.of(text) : List.of(text.split(",", -1))) {
      Object value = pick(part.strip());
      if (value != null) {
        picked.add(value);
      } else if (!part.isBlank()) {
        return null;
      }
    }
    return within(picked.size(), "minItems", "maxItems") ? List.copyOf(picked) : null;
  }

  private @Nullable Object pick(String text) {
    List<Choice> choices = choices();
    if (text.matches("[1-9]\\d{0,8}") && isNumbered()) {
      int index = Integer.parseInt(text) - 1;
      return index < choices.size() ? choices.get(index).value : null;
    }
    return Stream.concat(
            choices.stream().filter(choice -> choice.label.equals(text)),
            choices.stream().filter(choice -> choice.isCalled(text)))
        .map(Choice::value)
        .findFirst()
        .orElse(null);
  }

  /** Among choices that are numbers themselves, a number in the menu would have two meanings. */
  private boolean isNumbered() {
    return choices().stream().noneMatch(choice -> choice.label.matches("\\d+"));
  }

  private List<Choice> choices() {
    JsonObject source = type().equals("array") ? schema.object("items") : schema;
    List<Choice> choices = new ArrayList<>();
    List<String> titles = source.strings("enumNames");
    for (Object value : source.list("enum")) {
      if (value != null) {
        choices.add(
            new Choice(
                value,
                choices.size() < titles.size() ? titles.get(choices.size()) : value.toString()));
      }
    }
    for (JsonObject option :
        source.objects(source.containsKey("oneOf") ? "oneOf" : "anyOf", json -> json)) {
      Object value = option.get("const");
      if (value != null) {
        choices.add(new Choice(value, option.string("title", value.toString())));
      }
    }
    return choices;
  }

  private String expected() {
    if (type().equals("array")) {
      return "choices with commas between"
          + range("minItems", "maxItems", "")
          + (within(0, "minItems", "maxItems") ? ", or " + NONE : "");
    } else if (!choices().isEmpty()) {
      return "one choice";
    }
    return switch (type()) {
      case "boolean" -> "y or n";
      case "integer" -> "an integer" + range("minimum", "maximum", "");
      case "number" -> "a number" + range("minimum", "maximum", "");
      default ->
          switch (schema.string("format", "")) {
                case "email" -> "an email address";
                case "uri" -> "a URL with its scheme";
                case "date" -> "a date like 2030-12-31";
                case "date-time" -> "a time like 2030-12-31T09:30:00Z";
                default -> "text";
              }
              + range("minLength", "maxLength", " characters");
    };
  }

  private String range(String lower, String upper, String unit) {
    Number least = schema.number(lower);
    Number most = schema.number(upper);
    if (least == null) {
      return most == null ? "" : ", at most " + most + unit;
    }
    return (most == null ? ", at least " + least : ", " + least + " to " + most) + unit;
  }

  private boolean within(Number value, String lower, String upper) {
    return compare(value, schema.number(lower)) >= 0 && compare(value, schema.number(upper)) <= 0;
  }

  private static int compare(Number value, @Nullable Number bound) {
    return bound == null
        ? 0
        : new BigDecimal(value.toString()).compareTo(new BigDecimal(bound.toString()));
  }

  private String show(@Nullable Object value) {
    if (value instanceof List<?> values) {
      return values.stream().map(this::show).collect(Collectors.joining(", "));
    } else if (value instanceof Boolean yes) {
      return yes ? "y" : "n";
    }
    return choices().stream()
        .filter(choice -> choice.value.equals(value))
        .map(Choice::label)
        .findFirst()
        .orElse(String.valueOf(value));
  }

  private String type() {
    return schema.string("type", "string");
  }
}
