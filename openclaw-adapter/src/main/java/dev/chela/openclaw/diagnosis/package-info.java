/** Probes saved servers, and says what is wrong with them. Not a public API. */
@NullMarked
package dev.chela.openclaw.diagnosis;

import org.jspecify.annotations.NullMarked;
