/** Work on vectors of elements, in blocks that lie as the lanes of vector registers take them. */
@NullMarked
package io.fieldforge.internal.backend.cpu.vectors;

import org.jspecify.annotations.NullMarked;
