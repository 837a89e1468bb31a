package dev.chela.mcp.client;

import dev.chela.mcp.protocol.Implementation;
import dev.chela.mcp.protocol.JsonObject;
import dev.chela.mcp.protocol.Revision;

/**
 * What a server said when the client connected.
 *
 * @param info its name and version
 * @param capabilities what it offers
 * @param instructions its advice for the model, or an empty string
 * @param revision the revision in use
 * @param revisionReason how that revision came to be chosen
 */
public record ServerDescription(
    Implementation info,
    JsonObject capabilities,
    String instructions,
    Revision revision,
    String revisionReason) {
  /** Returns whether the server declared a capability, such as {@code resources}. */
  public boolean offers(String capability) {
    return capabilities.get(capability) != null;
  }
}
