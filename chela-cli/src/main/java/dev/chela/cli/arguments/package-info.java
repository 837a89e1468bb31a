/** A tool's arguments as a person types them, read by the tool's schema. */
@NullMarked
package dev.chela.cli.arguments;

import org.jspecify.annotations.NullMarked;
