/** The benchmarks of {@code fieldforge bench}. They use the public API alone, and verify their results. */
@NullMarked
package io.fieldforge.checks.bench;

import org.jspecify.annotations.NullMarked;
