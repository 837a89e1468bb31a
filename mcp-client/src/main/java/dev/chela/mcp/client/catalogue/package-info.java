/**
 * The tools of many servers as one list. Start at {@link dev.chela.mcp.client.catalogue.Catalogue}.
 */
@NullMarked
package dev.chela.mcp.client.catalogue;

import org.jspecify.annotations.NullMarked;
