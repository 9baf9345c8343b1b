/** Pippenger's method on a CPU. */
@NullMarked
package io.fieldforge.internal.backend.cpu.msm;

import org.jspecify.annotations.NullMarked;
