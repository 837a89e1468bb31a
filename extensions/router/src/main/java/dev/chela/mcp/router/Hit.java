package dev.chela.mcp.router;

import dev.chela.mcp.client.catalogue.CatalogueTool;

/**
 * A tool that a search found.
 *
 * @param score how well it fits, from 0 to 1, where 1 is its exact name
 */
public record Hit(CatalogueTool tool, double score) {}
