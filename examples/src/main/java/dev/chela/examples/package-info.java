/** Small servers and clients to read and run. */
@NullMarked
package dev.chela.examples;

import org.jspecify.annotations.NullMarked;
