/** Programs for {@code benchmarks/run}. */
@NullMarked
package io.fieldforge.benchmarks;

import org.jspecify.annotations.NullMarked;
