/** Runs Chela beside its peers. */
@NullMarked
package dev.chela.benchmarks.contest;

import org.jspecify.annotations.NullMarked;
