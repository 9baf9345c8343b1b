/** Arithmetic on vectors of integers. */
@NullMarked
package io.fieldforge.internal.backend.gpu.integers;

import org.jspecify.annotations.NullMarked;
