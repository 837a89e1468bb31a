/** The OpenClaw adapter, and what its features share. */
@NullMarked
package dev.chela.openclaw;

import org.jspecify.annotations.NullMarked;
