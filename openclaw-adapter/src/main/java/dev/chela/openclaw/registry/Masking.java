package dev.chela.openclaw.registry;

import static java.util.Objects.requireNonNull;

import dev.chela.cli.ChelaException;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.internal.secrets.Secrets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Hides an entry's literal secrets for showing, and finds them again in what is fed back. */
public final class Masking {
  private static final String OPENCLAW_MASK = "__OPENCLAW_REDACTED__";

  /** The scheme that is lent to a URL that has none, as when a variable gives its start. */
  private static final String SCHEME = "https://";

  private Masking() {}

  /** Returns an entry as it may be shown. */
  public static JsonObject mask(JsonObject entry) {
    return (JsonObject) requireNonNull(mask("", entry, new ArrayList<>()));
  }

  /** Returns whether a value under this key is a secret that is written out. */
  public static boolean isLiteralSecret(String key, @Nullable Object value) {
    // It names a file.
    return !key.equals("clientKey")
        && (value instanceof Number || value instanceof String)
        && Secrets.isSecret(key, value.toString());
  }

  static List<String> literalSecrets(JsonObject entry) {
    List<String> hidden = new ArrayList<>();
    var unused = mask("", entry, hidden);
    return hidden;
  }

  /**
   * Returns an entry with each masked value replaced by the stored one that it stands for.
   *
   * @throws ChelaException if a mask stands for nothing that is stored
   */
  public static JsonObject unmask(JsonObject given, JsonObject stored) {
    return (JsonObject) requireNonNull(unmask("", given, stored, mask(stored)));
  }

  private static @Nullable Object mask(String key, @Nullable Object value, List<String> hidden) {
    if (value instanceof JsonObject object) {
      JsonObject.Builder masked = JsonObject.builder();
      object.forEach((name, member) -> masked.put(name, mask(name, member, hidden)));
      return masked.build();
    } else if (value instanceof List<?> items) {
      List<@Nullable Object> masked = new ArrayList<>();
      String previous = "";
      for (Object item : items) {
        boolean isFlagsValue =
            previous.matches("--?[\\w-]+") && !String.valueOf(item).startsWith("--");
        masked.add(mask(isFlagsValue ? previous : key, item, hidden));
        previous = String.valueOf(item);
      }
      return masked;
    } else if (isLiteralSecret(key, value)) {
      String text = String.valueOf(value);
      hidden.addAll(List.of(text, text.substring(text.lastIndexOf(' ') + 1)));
      return Secrets.MASK;
    } else if (!(value instanceof String text)) {
      return value;
    } else if (key.equals("url") && !text.strip().matches("(?is)https?://.*")) {
      return Secrets.mask(SCHEME + text, hidden).substring(SCHEME.length());
    } else {
      return Secrets.mask(text, hidden);
    }
  }

  private static @Nullable Object unmask(
      String path, @Nullable Object given, @Nullable Object stored, @Nullable Object shown) {
    if (given instanceof JsonObject object) {
      JsonObject.Builder whole = JsonObject.builder();
      object.forEach(
          (name, member) ->
              whole.put(
                  name,
                  unmask(
                      path.isEmpty() ? name : path + "." + name,
                      member,
                      member(stored, name),
                      member(shown, name))));
      return whole.build();
    } else if (given instanceof List<?> items) {
      List<@Nullable Object> whole = new ArrayList<>();
      for (int i = 0; i < items.size(); i++) {
        int at = place(items, i, shown);
        whole.add(unmask(path + "[" + i + "]", items.get(i), item(stored, at), item(shown, at)));
      }
      return whole;
    } else if (!(given instanceof String text
        && (text.contains(Secrets.MASK) || text.equals(OPENCLAW_MASK)))) {
      return given;
    } else if (stored != null && (given.equals(shown) || given.equals(OPENCLAW_MASK))) {
      return stored;
    }
    throw new ChelaException(
        path
            + " has a mask that stands for nothing that is saved there. Give the real value, or ${NAME}.");
  }

  /** Arguments may have moved, so a bare mask is known by the flag before it. */
  private static int place(List<?> items, int index, @Nullable Object shown) {
    if (!(shown instanceof List<?> before)
        || items.equals(before)
        || OPENCLAW_MASK.equals(items.get(index))) {
      return index;
    }
    int from = Secrets.MASK.equals(items.get(index)) && index > 0 ? index - 1 : index;
    List<?> wanted = items.subList(from, index + 1);
    int at = Collections.indexOfSubList(before, wanted);
    return at < 0 || at != Collections.lastIndexOfSubList(before, wanted) ? -1 : at + index - from;
  }

  private static @Nullable Object member(@Nullable Object value, String name) {
    return value instanceof JsonObject object ? object.get(name) : null;
  }

  private static @Nullable Object item(@Nullable Object value, int index) {
    return value instanceof List<?> items && index >= 0 && index < items.size()
        ? items.get(index)
        : null;
  }
}
