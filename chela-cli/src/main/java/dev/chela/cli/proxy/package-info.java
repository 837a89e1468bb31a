/** Serves any server over another transport, or in another revision. */
@NullMarked
package dev.chela.cli.proxy;

import org.jspecify.annotations.NullMarked;
