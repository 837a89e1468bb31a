package dev.chela.mcp.server;

import dev.chela.mcp.protocol.JsonObject;

/** Something that a server lists and runs. */
abstract class Entry extends Route {
  /** What requests call it: a name or a URI. */
  final String key;

  /** How the list shows it, in the newest revision. */
  final JsonObject listing;

  /** Its place in the list. Cursors name a place, so that paging survives changes. */
  long position;

  Entry(String key, JsonObject listing) {
    this.key = key;
    this.listing = listing.encodedOnce();
  }

  /** Returns how messages name it, such as {@code Tool "add"}. */
  abstract String label();
}
