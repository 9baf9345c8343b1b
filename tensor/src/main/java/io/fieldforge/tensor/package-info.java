/** Tensors of integers, on the host and on a device. */
@NullMarked
package io.fieldforge.tensor;

import org.jspecify.annotations.NullMarked;
