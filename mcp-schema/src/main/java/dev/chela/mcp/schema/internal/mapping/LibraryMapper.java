package dev.chela.mcp.schema.internal.mapping;

import dev.chela.mcp.schema.internal.binding.Model;
import dev.chela.mcp.schema.internal.binding.Problems;
import dev.chela.mcp.schema.internal.reflect.JavaType;
import dev.chela.mcp.schema.internal.values.Mapper;
import dev.chela.mcp.schema.internal.values.ModelBuilder;
import java.lang.reflect.InvocationTargetException;
import org.jspecify.annotations.Nullable;

/** What a {@link MappedModel} asks of Jackson or JSON-B: shapes, reading and writing. */
public interface LibraryMapper extends Mapper {
  @Override
  default Model model(ModelBuilder builder, JavaType type, String place) {
    return new MappedModel(builder, this, type, place);
  }

  /** Returns a builder of the shapes that the library reads, or else of those that it writes. */
  Shapes shapes(boolean input);

  /** Returns the mapper for a server's results, which also sets members that callers may not. */
  default LibraryMapper forResults() {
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
