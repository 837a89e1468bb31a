/** The {@code chela} command: its options, and what it prints. */
@NullMarked
package dev.chela.openclaw.cli;

import org.jspecify.annotations.NullMarked;
