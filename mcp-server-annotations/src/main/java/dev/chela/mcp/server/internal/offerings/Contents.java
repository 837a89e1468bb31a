package dev.chela.mcp.server.internal.offerings;

import static java.util.Objects.requireNonNull;

import dev.chela.mcp.protocol.Content;
import dev.chela.mcp.protocol.ResourceContents;
import dev.chela.mcp.protocol.ToolResult;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.WildcardType;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/** Tells content blocks from data, among what handlers return. */
public final class Contents {
  private Contents() {}

  /** Returns the blocks that a value is, or null if it is data. */
  static @Nullable List<Content> of(@Nullable Object value) {
    if (value == null) {
      return List.of();
    } else if (value instanceof Content block) {
      return List.of(block);
    } else if (value instanceof ResourceContents resource) {
      return List.of(Content.resource(resource));
    } else if (value instanceof Content[] blocks) {
      return List.of(blocks);
    } else if (value instanceof Collection<?> items && !items.isEmpty()) {
      List<Content> blocks = new ArrayList<>();
      for (Object item : items) {
        if (!(item instanceof Content || item instanceof ResourceContents)) {
          return null;
        }
        blocks.addAll(requireNonNull(of(item)));
      }
      return blocks;
    }
    return null;
  }

  /**
   * Returns whether a declared type holds blocks or a whole result, and so has no output schema.
   */
  public static boolean isContent(Type type) {
    return holdsContent(
        type instanceof ParameterizedType generic && isOf(generic, CompletionStage.class)
            ? generic.getActualTypeArguments()[0]
            : type);
  }

  private static boolean isOf(ParameterizedType generic, Class<?> container) {
    return container.isAssignableFrom((Class<?>) generic.getRawType());
  }

  private static boolean holdsContent(Type type) {
    if (type instanceof ParameterizedType generic) {
      return (isOf(generic, Collection.class) || isOf(generic, Optional.class))
          && holdsContent(generic.getActualTypeArguments()[0]);
    } else if (type instanceof WildcardType wildcard) {
      return holdsContent(wildcard.getUpperBounds()[0]);
    }
    return type instanceof Class<?> raw
        && (Content.class.isAssignableFrom(raw)
            || raw == Content[].class
            || raw == ResourceContents.class
            || raw == ToolResult.class);
  }
}
