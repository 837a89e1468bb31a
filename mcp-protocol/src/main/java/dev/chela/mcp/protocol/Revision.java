package dev.chela.mcp.protocol;

import org.jspecify.annotations.Nullable;

/** A revision of the protocol, oldest first. */
public enum Revision {
  /** The first revision. */
  V2024_11_05("2024-11-05"),
  /** Adds audio, tool hints, batches and Streamable HTTP. */
  V2025_03_26("2025-03-26"),
  /** Adds structured output, titles, resource links and elicitation, and drops batches. */
  V2025_06_18("2025-06-18"),
  /** Adds icons and URL elicitation. The last that opens with {@code initialize}. */
  V2025_11_25("2025-11-25"),
  /** Stateless: each request carries its revision and the client's capabilities. */
  V2026_07_28("2026-07-28");

  private final String id;

  Revision(String id) {
    this.id = id;
  }

  /** Returns the revision that has this name on the wire, or null. */
  public static @Nullable Revision find(@Nullable String id) {
    for (Revision revision : values()) {
      if (revision.id.equals(id)) {
        return revision;
      }
    }
    return null;
  }

  /** Returns the name on the wire, such as {@code 2025-11-25}. */
  public String id() {
    return id;
  }

  /** Returns whether requests stand alone, with no handshake and no session. */
  public boolean isStateless() {
    return !isBefore(V2026_07_28);
  }

  /** Returns whether this revision is older than {@code other}. */
  public boolean isBefore(Revision other) {
    return compareTo(other) < 0;
  }

  @Override
  public String toString() {
    return id;
  }
}
