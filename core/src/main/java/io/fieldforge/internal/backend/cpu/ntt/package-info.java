/** Transforms of elements and of points on a CPU. */
@NullMarked
package io.fieldforge.internal.backend.cpu.ntt;

import org.jspecify.annotations.NullMarked;
