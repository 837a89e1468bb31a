/** The command line: its parser, the general commands, and their options. */
@NullMarked
package dev.chela.cli.commands;

import org.jspecify.annotations.NullMarked;
