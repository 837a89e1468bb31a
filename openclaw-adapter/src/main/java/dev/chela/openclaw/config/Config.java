package dev.chela.openclaw.config;

import static java.util.Objects.requireNonNull;

import dev.chela.cli.ChelaException;
import dev.chela.cli.TextFiles;
import dev.chela.mcp.protocol.Json;
import dev.chela.mcp.protocol.JsonObject;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The config as it was at one moment, with its includes followed and its references as written. */
public final class Config {
  static final String INCLUDE = "$include";
  private static final int MAX_INCLUDE_DEPTH = 10;

  /** Files that each include the next several times multiply, even within that depth. */
  private static final int MAX_INCLUDES = 10_000;

  private final Installation installation;
  private final List<Path> files = new ArrayList<>();
  private final JsonObject json;

  private Config(Installation installation) {
    this.installation = installation;
    Path file = installation.configFile();
    Object root = Files.notExists(file) ? JsonObject.EMPTY : load(file, 0);
    if (!(root instanceof JsonObject object)) {
      throw new ChelaException(file + " must hold an object, in { and }");
    }
    json = object;
  }

  /**
   * Reads the config. A missing file is an empty one.
   *
   * @throws ChelaException if it cannot be read, with the place of a syntax error
   */
  public static Config read(Installation installation) {
    return new Config(installation);
  }

  /** Returns the whole config. */
  public JsonObject json() {
    return json;
  }

  /** Returns the files that were read. */
  public List<Path> files() {
    return List.copyOf(files);
  }

  /** Reads the values of references. */
  public Variables variables() {
    return new Variables(installation, json);
  }

  private @Nullable Object load(Path file, int depth) {
    if (files.size() > MAX_INCLUDES) {
      throw new ChelaException(
          installation + " is over the limit of " + MAX_INCLUDES + " includes");
    }
    files.add(file);
    String text = TextFiles.read(file);
    return depth == 0 && Json5.isBlank(text, file)
        ? JsonObject.EMPTY
        : expand(Json5.parse(text, file), file, depth);
  }

  private @Nullable Object expand(@Nullable Object value, Path file, int depth) {
    if (value instanceof List<?> items) {
      return items.stream().map(item -> expand(item, file, depth)).toList();
    }
    if (!(value instanceof JsonObject object) || !object.containsKeyAtAnyDepth(INCLUDE)) {
      return value;
    }
    JsonObject.Builder own = JsonObject.builder();
    object.without(INCLUDE).forEach((name, member) -> own.put(name, expand(member, file, depth)));
    if (!object.containsKey(INCLUDE)) {
      return own.build();
    } else if (depth == MAX_INCLUDE_DEPTH) {
      throw new ChelaException(file + " includes itself, or is more than 10 includes deep");
    }
    Object merged = JsonObject.EMPTY;
    for (Object name :
        object.get(INCLUDE) instanceof List<?> names
            ? names
            : Collections.singletonList(object.get(INCLUDE))) {
      merged = merge(merged, load(included(file, name), depth + 1));
    }
    return object.size() == 1 ? merged : merge(merged, own.build());
  }

  private Path included(Path from, @Nullable Object name) {
    if (!(name instanceof String relative)) {
      throw new ChelaException(from + ": $include takes a path or a list of paths");
    }
    Path file = from.resolveSibling(relative).normalize();
    String others = installation.environment().getOrDefault("OPENCLAW_INCLUDE_ROOTS", "");
    Stream<Path> roots =
        Stream.concat(
            Stream.of(requireNonNull(installation.configFile().getParent())),
            Stream.of(others.split(File.pathSeparator, -1)).map(Path::of).filter(Path::isAbsolute));
    if (roots.filter(Files::exists).noneMatch(root -> real(file).startsWith(real(root)))) {
      throw new ChelaException(
          from
              + " includes "
              + Json.describe(relative)
              + ", which is outside the config's folder and OPENCLAW_INCLUDE_ROOTS");
    }
    return file;
  }

  private static Path real(Path path) {
    try {
      return path.toRealPath();
    } catch (IOException e) {
      throw ChelaException.cannotRead(path, e);
    }
  }

  private static @Nullable Object merge(@Nullable Object first, @Nullable Object second) {
    if (first instanceof List<?> some && second instanceof List<?> more) {
      return Stream.concat(some.stream(), more.stream()).toList();
    }
    if (!(first instanceof JsonObject base && second instanceof JsonObject over)) {
      return second;
    }
    JsonObject.Builder merged = JsonObject.builder();
    over.forEach((name, member) -> merged.put(name, merge(base.get(name), member)));
    return base.withAll(merged.build());
  }
}
