/** Runs tools as tasks, and keeps their records in the store. */
@NullMarked
package dev.chela.mcp.server.internal.tasks;

import org.jspecify.annotations.NullMarked;
