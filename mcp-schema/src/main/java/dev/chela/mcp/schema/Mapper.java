package dev.chela.mcp.schema;

import java.lang.reflect.InvocationTargetException;
import org.jspecify.annotations.Nullable;

/** A library that binds whole types: Jackson's databind, or JSON-B. */
interface Mapper {
  /** Returns whether its settings give this class a form that no annotation tells of. */
  boolean customizes(Class<?> raw);

  /** Returns a builder of the shapes that the library reads, or else of those that it writes. */
  Shapes shapes(boolean input);

  /** Returns the mapper for a server's results, which also sets members that callers may not. */
  default Mapper forResults() {
    return this;
  }

  /** Returns the Java value for JSON that has the right shape, or {@link Problems}. */
  @Nullable Object read(JavaType type, Object json, Model.Mode mode, int depth);

  /** Returns the problem with a lazy value within this one, if {@link #write} would miss it. */
  default @Nullable Problems findContainer(Object value) {
    return null;
  }

  /** Returns the JSON value, or {@link Problems}. */
  @Nullable Object write(JavaType type, Object value, int depth);

  /** Returns what the user's own code threw, if it did, from inside a library's exceptions. */
  static @Nullable Throwable usersCause(Throwable thrown, Class<?> wrapper) {
    Throwable cause = thrown;
    while (wrapper.isInstance(cause) || cause instanceof InvocationTargetException) {
      cause = cause.getCause();
    }
    return cause;
  }
}
