/** Our client and our server, joined for a test over each transport. */
@NullUnmarked
package dev.chela.testing.rig;

import org.jspecify.annotations.NullUnmarked;
