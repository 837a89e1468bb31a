/** Programs that measure Chela beside its peers. */
@NullMarked
package dev.chela.benchmarks;

import org.jspecify.annotations.NullMarked;
