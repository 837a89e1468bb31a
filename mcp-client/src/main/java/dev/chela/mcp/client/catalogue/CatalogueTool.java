package dev.chela.mcp.client.catalogue;

import dev.chela.mcp.protocol.ToolDefinition;

/**
 * A tool in a {@link Catalogue}.
 *
 * @param name its name in the catalogue, such as {@code notes__search}
 * @param server the name under which its server was put
 * @param original the tool as its server lists it
 */
public record CatalogueTool(String name, String server, ToolDefinition original) {
  /** Returns the tool as a model should see it: under its name in the catalogue. */
  public ToolDefinition definition() {
    return new ToolDefinition(original.json().with("name", name));
  }
}
