/** The saved servers' tools, for a host that runs on the JVM. */
@NullMarked
package dev.chela.openclaw.runtime;

import org.jspecify.annotations.NullMarked;
