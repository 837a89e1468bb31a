/** Two small tools, search and call, in front of any number of servers. */
@NullMarked
package dev.chela.mcp.router;

import org.jspecify.annotations.NullMarked;
