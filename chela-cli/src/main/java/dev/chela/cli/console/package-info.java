/** What a command prints, and the questions that it asks on a terminal. */
@NullMarked
package dev.chela.cli.console;

import org.jspecify.annotations.NullMarked;
