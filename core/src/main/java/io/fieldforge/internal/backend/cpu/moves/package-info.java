/** Copies that reorder, pad or gather items on a CPU. */
@NullMarked
package io.fieldforge.internal.backend.cpu.moves;

import org.jspecify.annotations.NullMarked;
