/** From the server that a user names to a way of reaching it. */
@NullMarked
package dev.chela.cli.targets;

import org.jspecify.annotations.NullMarked;
