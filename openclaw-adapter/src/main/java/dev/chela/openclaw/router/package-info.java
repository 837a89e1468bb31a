/** The tool router, as OpenClaw's config describes it. */
@NullMarked
package dev.chela.openclaw.router;

import org.jspecify.annotations.NullMarked;
