package dev.chela.mcp.protocol.internal.encoding;

import java.util.AbstractMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Members that {@code JsonObject.copyOf} makes into an object which is encoded only once. */
public final class SentOften extends AbstractMap<String, @Nullable Object> {
  private final Map<String, @Nullable Object> members;

  public SentOften(Map<String, @Nullable Object> members) {
    this.members = members;
  }

  @Override
  public Set<Entry<String, @Nullable Object>> entrySet() {
    return members.entrySet();
  }
}
