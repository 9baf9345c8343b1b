/** Copies that reorder, pad or gather items on a GPU. */
@NullMarked
package io.fieldforge.internal.backend.gpu.moves;

import org.jspecify.annotations.NullMarked;
