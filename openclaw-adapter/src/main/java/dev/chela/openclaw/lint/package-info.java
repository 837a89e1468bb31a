/** Reviews a server's tools as a model would meet them. Not a public API. */
@NullMarked
package dev.chela.openclaw.lint;

import org.jspecify.annotations.NullMarked;
