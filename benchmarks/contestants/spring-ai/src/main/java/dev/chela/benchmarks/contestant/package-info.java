/** A contestant in the benchmarks. */
@NullMarked
package dev.chela.benchmarks.contestant;

import org.jspecify.annotations.NullMarked;
