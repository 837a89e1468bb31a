/** Scripted peers, checks against the specification, and programs for tests to run. */
@NullUnmarked
package dev.chela.testing;

import org.jspecify.annotations.NullUnmarked;
