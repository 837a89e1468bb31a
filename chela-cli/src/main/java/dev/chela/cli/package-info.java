/** The general commands of {@code chela}, and what their features share. */
@NullMarked
package dev.chela.cli;

import org.jspecify.annotations.NullMarked;
