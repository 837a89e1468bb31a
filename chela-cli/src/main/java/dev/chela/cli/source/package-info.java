/** Serving one Java source file, with no build file: compiling it, caching that, and running it. */
@NullMarked
package dev.chela.cli.source;

import org.jspecify.annotations.NullMarked;
