/** Reviews a server's tools as a model would meet them. Not a public API. */
@NullMarked
package dev.chela.cli.lint;

import org.jspecify.annotations.NullMarked;
