/** OpenClaw's config file: where it is, what it means, and how to change it. Not a public API. */
@NullMarked
package dev.chela.openclaw.config;

import org.jspecify.annotations.NullMarked;
