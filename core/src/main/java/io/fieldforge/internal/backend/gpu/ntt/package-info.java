/** Transforms of elements and of points on a GPU. */
@NullMarked
package io.fieldforge.internal.backend.gpu.ntt;

import org.jspecify.annotations.NullMarked;
