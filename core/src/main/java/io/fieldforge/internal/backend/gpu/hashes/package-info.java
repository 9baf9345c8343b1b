/** Sponges and hashes of bytes on a GPU. */
@NullMarked
package io.fieldforge.internal.backend.gpu.hashes;

import org.jspecify.annotations.NullMarked;
