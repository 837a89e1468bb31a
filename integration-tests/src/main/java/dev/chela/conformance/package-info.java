/** The server and client that the MCP conformance suite tests. They use only the public API. */
@NullMarked
package dev.chela.conformance;

import org.jspecify.annotations.NullMarked;
