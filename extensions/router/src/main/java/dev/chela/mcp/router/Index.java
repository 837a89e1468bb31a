package dev.chela.mcp.router;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.chela.mcp.client.catalogue.Catalogue;
import dev.chela.mcp.client.catalogue.CatalogueTool;
import dev.chela.mcp.client.catalogue.ServerStatus;
import dev.chela.mcp.protocol.McpException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The stored index, as far as it is true of the catalogue's servers now. Processes can share it.
 */
final class Index {
  private static final int BATCH = 32;

  private final Catalogue catalogue;
  private final Path file;

  /** Allows one update at a time. Searches do not take it, so embedding does not block them. */
  private final Object updating = new Object();

  @GuardedBy("this")
  private IndexFile stored = IndexFile.EMPTY;

  @GuardedBy("this")
  private Object stamp = "";

  @GuardedBy("this")
  private @Nullable Ranker ranker;

  @GuardedBy("this")
  private List<Object> rankedFor = List.of();

  Index(Catalogue catalogue, Path file) {
    this.catalogue = catalogue;
    this.file = file;
  }

  /** Returns the servers' listings, without those of a server that has gone or moved. */
  Map<String, Listing> listings(RouterSettings settings) {
    return current(stored().servers(), settings);
  }

  @Nullable String modelFailure() {
    return stored().modelFailure();
  }

  /** Returns a ranker of what the catalogue would offer of the listed tools. */
  synchronized Ranker ranker(RouterSettings settings, long catalogueChanges) {
    IndexFile index = stored();
    List<Object> state = List.of(stamp, settings, catalogueChanges);
    if (ranker == null || !state.equals(rankedFor)) {
      List<CatalogueTool> tools = offered(listings(settings));
      if (ranker == null
          || !tools.equals(ranker.tools)
          || !state.subList(0, 2).equals(rankedFor.subList(0, 2))) {
        Map<String, float[]> vectors = vectorsOf(index, settings);
        ranker =
            new Ranker(
                tools,
                tool -> {
                  List<float[]> own =
                      Passages.of(tool, settings).stream().map(vectors::get).toList();
                  return own.contains(null) ? null : own;
                });
      }
      rankedFor = state;
    }
    return ranker;
  }

  /**
   * Takes new listings, embeds the texts that are new, and drops all that no tool needs.
   *
   * @param dimensions the length that the model's vectors are known to have, or 0
   * @param progress is given how many texts are done, and how many there are
   * @throws McpException if the file cannot be written, in which case this process still has it all
   */
  void update(
      Map<String, Listing> fresh,
      RouterSettings settings,
      int dimensions,
      BiConsumer<Integer, Integer> progress) {
    synchronized (updating) {
      IndexFile old = stored();
      Map<String, float[]> known =
          dimensions == 0 || dimensions == old.dimensions() ? vectorsOf(old, settings) : Map.of();
      Map<String, float[]> vectors = new HashMap<>();
      String failure = null;
      Embedder embedder = settings.embedder;
      if (embedder != null) {
        List<String> texts =
            offered(merged(old, fresh, settings)).stream()
                .flatMap(tool -> Passages.of(tool, settings).stream())
                .distinct()
                .toList();
        if (!fresh.isEmpty() && !known.keySet().containsAll(texts)) {
          // However slow the model is, these tools can be found by their words meanwhile.
          save(
              new IndexFile(
                  merged(old, fresh, settings), old.model(), old.vectors(), old.modelFailure()));
        }
        try {
          embed(texts, known, embedder, vectors, progress);
        } catch (McpException e) {
          failure = e.getMessage();
        }
      }
      // If the model failed here, keep the old vectors: it may work in other processes.
      boolean keepsOld = failure != null && vectors.isEmpty();
      // Another process may have listed other servers meanwhile.
      save(
          new IndexFile(
              merged(stored(), fresh, settings),
              keepsOld ? old.model() : embedder == null ? "" : embedder.id(),
              keepsOld ? old.vectors() : vectors,
              failure));
    }
  }

  static String version(String server, RouterSettings settings) {
    return settings.hashedVersions.computeIfAbsent(
        server,
        name -> UUID.nameUUIDFromBytes(settings.versions.apply(name).getBytes(UTF_8)).toString());
  }

  static float[] unit(float[] vector) {
    float length = (float) Math.sqrt(Ranker.dot(vector, vector));
    float[] unit = new float[vector.length];
    for (int i = 0; i < unit.length && length > 0; i++) {
      unit[i] = vector[i] / length;
    }
    return unit;
  }

  private static void embed(
      List<String> texts,
      Map<String, float[]> known,
      Embedder embedder,
      Map<String, float[]> vectors,
      BiConsumer<Integer, Integer> progress) {
    List<String> missing = new ArrayList<>();
    for (String text : texts) {
      if (vectors.compute(text, (key, none) -> known.get(key)) == null) {
        missing.add(text);
      }
    }
    for (int from = 0; from < missing.size(); from += BATCH) {
      progress.accept(from, missing.size());
      List<String> batch = missing.subList(from, Math.min(missing.size(), from + BATCH));
      List<float[]> made = embedder.embed(batch, false);
      int length = vectors.values().stream().findAny().orElse(made.get(0)).length;
      if (made.stream().anyMatch(vector -> vector.length != length)) {
        vectors.clear();
        if (known.isEmpty()) {
          throw new McpException(
              "The embedding model " + embedder.id() + " gives vectors of different lengths");
        }
        // Another model has taken the old one's name.
        embed(texts, Map.of(), embedder, vectors, progress);
        return;
      }
      for (int i = 0; i < batch.size(); i++) {
        vectors.put(batch.get(i), unit(made.get(i)));
      }
    }
  }

  private Map<String, Listing> merged(
      IndexFile index, Map<String, Listing> fresh, RouterSettings settings) {
    Map<String, Listing> all = new HashMap<>(index.servers());
    all.putAll(fresh);
    return current(all, settings);
  }

  private Map<String, Listing> current(Map<String, Listing> listings, RouterSettings settings) {
    Map<String, Listing> kept = new LinkedHashMap<>();
    for (ServerStatus server : catalogue.status()) {
      Listing listing = listings.get(server.name());
      if (listing != null && listing.version().equals(version(server.name(), settings))) {
        kept.put(server.name(), listing);
      }
    }
    return kept;
  }

  private List<CatalogueTool> offered(Map<String, Listing> listings) {
    List<CatalogueTool> tools = new ArrayList<>();
    listings.forEach(
        (server, listing) -> {
          try {
            tools.addAll(catalogue.name(server, listing.tools()));
          } catch (IllegalArgumentException removedMeanwhile) {
            // It offers nothing.
          }
        });
    return tools;
  }

  private static Map<String, float[]> vectorsOf(IndexFile index, RouterSettings settings) {
    return settings.embedder != null && settings.embedder.id().equals(index.model())
        ? index.vectors()
        : Map.of();
  }

  private synchronized IndexFile stored() {
    Object now = stamp();
    if (!now.equals(stamp)) {
      stamp = now;
      stored = IndexFile.read(file);
    }
    return stored;
  }

  private synchronized void save(IndexFile index) {
    try {
      index.write(file);
    } finally {
      stored = index;
      stamp = stamp();
      rankedFor = List.of();
      ranker = null;
    }
  }

  /** The file is always replaced, and never written in place. */
  private Object stamp() {
    try {
      BasicFileAttributes found = Files.readAttributes(file, BasicFileAttributes.class);
      return Arrays.asList(found.fileKey(), found.lastModifiedTime(), found.size());
    } catch (IOException missing) {
      return "";
    }
  }
}
