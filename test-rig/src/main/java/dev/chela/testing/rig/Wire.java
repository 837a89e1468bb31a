package dev.chela.testing.rig;

import dev.chela.mcp.protocol.Revision;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** One way for a client to reach a server. */
public record Wire(Kind kind, Revision revision) {
  public enum Kind {
    MEMORY,
    STDIO,
    HTTP,
    SSE,
    SERVLET
  }

  /** Runs a test on every transport, in every revision. */
  @Retention(RetentionPolicy.RUNTIME)
  @ParameterizedTest
  @MethodSource("dev.chela.testing.rig.Wire#all")
  public @interface Every {}

  public static List<Wire> all() {
    return Stream.of(Kind.values())
        .flatMap(kind -> Stream.of(Revision.values()).map(revision -> new Wire(kind, revision)))
        .toList();
  }

  public boolean since(Revision first) {
    return !revision.isBefore(first);
  }
}
