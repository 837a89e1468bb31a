package dev.chela.mcp.schema.internal.binding;

import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.internal.spelling.Spelling;
import dev.chela.mcp.schema.BindingException;
import dev.chela.mcp.schema.internal.reflect.Annotations;
import java.lang.reflect.InvocationTargetException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** What is wrong with a value, returned in place of it. Only the first few are put into words. */
public final class Problems {
  private static final int MAX_LISTED = 20;
  private static final int MAX_STEPS = 24;
  private static final int MAX_CHOICES = 50;
  private static final int MAX_PLAIN_NAME = 64;

  private final List<Problem> listed = new ArrayList<>(1);
  private int unlisted;

  /** It has a text, or else a model and what that refused. Its steps go from the innermost out. */
  private record Problem(
      @Nullable String text, @Nullable Model model, @Nullable Object json, List<Object> steps) {}

  private record Written(String path) {}

  private Problems(Problem problem) {
    listed.add(problem);
  }

  public static Problems of(String text) {
    return new Problems(new Problem(text, null, null, new ArrayList<>()));
  }

  /** Returns the problem that {@link Model#complaint} will describe, if it comes to that. */
  public static Problems mismatch(Model model, @Nullable Object json) {
    return new Problems(new Problem(null, model, json, new ArrayList<>()));
  }

  /**
   * Returns the problem that an exception from the user's code stands for, or throws it again. A
   * caller is shown only a message that was meant for it.
   *
   * @param fallback what to say when there is no such message
   */
  public static Problems thrown(@Nullable Throwable cause, Model.Mode mode, String fallback) {
    // A NumberFormatException's message quotes its input, which may be the server's own data.
    if (cause instanceof IllegalArgumentException
        && !(cause instanceof NumberFormatException)
        && cause.getMessage() != null) {
      return of(sentence(cause.getMessage()));
    } else if (cause == null
        || cause instanceof IllegalArgumentException
        || cause instanceof java.time.DateTimeException
        || cause instanceof java.text.ParseException
        || (mode == Model.Mode.RESULT && cause instanceof RuntimeException)) {
      return of(fallback);
    }
    throw Annotations.unchecked(new InvocationTargetException(cause));
  }

  /** Returns a message as one line that ends a sentence. */
  public static String sentence(String message) {
    String line = String.join(" ", message.strip().lines().toList());
    return line.matches(".*[.?!]") ? line : line + ".";
  }

  /** Returns the outcome of binding or encoding, unless it is a failure. */
  public static @Nullable Object check(@Nullable Object outcome, String subject) {
    if (outcome instanceof Problems problems) {
      throw new BindingException(problems.describe(subject));
    }
    return outcome;
  }

  /** Places these problems under a member's name or an element's index. */
  public Problems at(Object step) {
    for (Problem problem : listed) {
      problem.steps.add(step);
    }
    return this;
  }

  /** Places these problems at the end of a path that is already written out, such as ".a[0]". */
  public Problems under(String path) {
    return at(new Written(path));
  }

  /** Returns these problems, following any that were found earlier. */
  public Problems after(@Nullable Problems earlier) {
    if (earlier == null) {
      return this;
    }
    int taken = Math.min(listed.size(), MAX_LISTED - earlier.listed.size());
    earlier.listed.addAll(listed.subList(0, taken));
    earlier.unlisted += unlisted + listed.size() - taken;
    return earlier;
  }

  public boolean isFull() {
    return listed.size() == MAX_LISTED;
  }

  public String describe(String subject) {
    List<String> lines = new ArrayList<>();
    for (Problem problem : listed) {
      String text = problem.model == null ? problem.text : problem.model.complaint(problem.json);
      lines.add(subject + " " + path(problem.steps) + ": " + text);
    }
    if (unlisted > 0) {
      lines.add("And " + unlisted + (unlisted == 1 ? " more problem." : " more problems."));
    }
    return String.join("\n", lines);
  }

  /** Lists names in quotes, or the start of a very long list. */
  public static String choices(Collection<?> names) {
    StringJoiner list = new StringJoiner(", ");
    int count = 0;
    for (Object name : names) {
      if (count++ == MAX_CHOICES) {
        return list + " and " + (names.size() - MAX_CHOICES) + " more";
      }
      list.add(Json.describe(name));
    }
    return list.toString();
  }

  private static String path(List<Object> steps) {
    StringBuilder path = new StringBuilder("$");
    for (int i = steps.size() - 1; i >= 0; i--) {
      if (steps.size() - i > MAX_STEPS) {
        return path + "...";
      } else if (steps.get(i) instanceof Written written) {
        path.append(written.path);
      } else if (steps.get(i) instanceof String name && isPlain(name)) {
        path.append('.').append(name);
      } else {
        path.append('[').append(Json.describe(steps.get(i))).append(']');
      }
    }
    return path.toString();
  }

  private static boolean isPlain(String name) {
    return name.length() <= MAX_PLAIN_NAME && name.matches("[\\p{L}_][\\p{L}\\p{N}_-]*");
  }

  public static String unknown(String name, Set<String> names) {
    return names.isEmpty()
        ? "is not a known name. None are allowed here."
        : "is not a known name."
            + Spelling.suggestion(name, names)
            + " Allowed names: "
            + choices(names)
            + ".";
  }
}
