package dev.chela.mcp.protocol;

import java.util.AbstractList;
import java.util.Objects;
import java.util.RandomAccess;
import org.jspecify.annotations.Nullable;

/** An immutable list known to hold only JSON values, so that it is never copied again. */
final class JsonArray extends AbstractList<@Nullable Object> implements RandomAccess {
  static final JsonArray EMPTY = new JsonArray(new Object[0], 0);

  private final @Nullable Object[] elements;
  private final int size;

  JsonArray(@Nullable Object[] elements, int size) {
    this.elements = elements;
    this.size = size;
  }

  @Override
  public @Nullable Object get(int index) {
    return elements[Objects.checkIndex(index, size)];
  }

  @Override
  public int size() {
    return size;
  }

  @Override
  public String toString() {
    return Json.write(this);
  }
}
