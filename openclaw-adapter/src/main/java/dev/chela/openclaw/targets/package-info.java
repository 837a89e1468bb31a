/** From the server that a user names to a way of reaching it. */
@NullMarked
package dev.chela.openclaw.targets;

import org.jspecify.annotations.NullMarked;
