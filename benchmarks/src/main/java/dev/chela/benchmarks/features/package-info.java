/** Times each of Chela's features, and each way that a call can take. */
@NullMarked
package dev.chela.benchmarks.features;

import org.jspecify.annotations.NullMarked;
