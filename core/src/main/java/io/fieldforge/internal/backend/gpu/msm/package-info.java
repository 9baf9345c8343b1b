/** Pippenger's method on a GPU. */
@NullMarked
package io.fieldforge.internal.backend.gpu.msm;

import org.jspecify.annotations.NullMarked;
