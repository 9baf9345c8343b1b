/** Arithmetic on vectors of integers. */
@NullMarked
package io.fieldforge.internal.backend.cpu.integers;

import org.jspecify.annotations.NullMarked;
