/** What each client under test is made to do. */
@NullMarked
package dev.chela.benchmarks.load;

import org.jspecify.annotations.NullMarked;
