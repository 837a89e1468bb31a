package dev.chela.mcp.router;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CheckReturnValue;
import dev.chela.mcp.client.catalogue.CatalogueTool;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BinaryOperator;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** How a router searches. Immutable: each method returns a changed copy. */
@CheckReturnValue
public final class RouterSettings {
  static final int MAX_HITS = 20;

  final Map<String, String> hashedVersions = new ConcurrentHashMap<>();
  @Nullable Embedder embedder;
  int hits = 5;
  double minScore = 0.3;
  @Nullable Boolean schemas;
  int chunkChars = 500;
  int overlapChars = 100;
  UnaryOperator<String> versions = server -> "";
  Function<CatalogueTool, @Nullable String> commands = tool -> null;
  BinaryOperator<String> concealer = (server, text) -> text;

  /** Makes the defaults, which search by words alone. */
  public RouterSettings() {}

  /** Searches by meaning too. */
  public RouterSettings embedder(Embedder embedder) {
    return with(copy -> copy.embedder = requireNonNull(embedder));
  }

  /** Sets how many tools a search gives unless it says, from 1 to 20; the default is 5. */
  public RouterSettings hits(int hits) {
    return with(copy -> copy.hits = Math.max(1, Math.min(hits, MAX_HITS)));
  }

  /** Sets the lowest score of a hit, from 0 to 1; the default is 0.3. */
  public RouterSettings minScore(double minScore) {
    if (!(minScore >= 0 && minScore <= 1)) {
      throw new IllegalArgumentException("minScore must be from 0 to 1, but was " + minScore);
    }
    return with(copy -> copy.minScore = minScore);
  }

  /** Sets whether cards show schemas unless a search says. By default those with no command do. */
  public RouterSettings schemas(boolean shown) {
    return with(copy -> copy.schemas = shown);
  }

  /**
   * Sets the pieces in which a long description is embedded; the defaults are 500 and 100
   * characters. A size of 0 leaves it whole. The overlap is held to half of the size.
   */
  public RouterSettings chunks(int chars, int overlap) {
    RouterSettings sized = with(copy -> copy.chunkChars = Math.max(0, chars));
    sized.overlapChars = Math.max(0, Math.min(overlap, sized.chunkChars / 2));
    return sized;
  }

  /**
   * Gives each server's name a text that changes with its address, so that the index does not serve
   * what another server of that name once listed. The index stores a hash of it.
   */
  public RouterSettings versions(UnaryOperator<String> versions) {
    return with(copy -> copy.versions = requireNonNull(versions));
  }

  /** Gives the shell command that would call a tool, or null if none would. */
  public RouterSettings commands(Function<CatalogueTool, @Nullable String> commands) {
    return with(copy -> copy.commands = requireNonNull(commands));
  }

  /** Given a server's name and the text of its failure, returns that text without secrets. */
  public RouterSettings concealing(BinaryOperator<String> concealer) {
    return with(copy -> copy.concealer = requireNonNull(concealer));
  }

  private RouterSettings with(Consumer<RouterSettings> change) {
    RouterSettings copy = new RouterSettings();
    copy.embedder = embedder;
    copy.hits = hits;
    copy.minScore = minScore;
    copy.schemas = schemas;
    copy.chunkChars = chunkChars;
    copy.overlapChars = overlapChars;
    copy.versions = versions;
    copy.commands = commands;
    copy.concealer = concealer;
    change.accept(copy);
    return copy;
  }
}
