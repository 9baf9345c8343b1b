/** Sponges and hashes of bytes on a CPU. */
@NullMarked
package io.fieldforge.internal.backend.cpu.hashes;

import org.jspecify.annotations.NullMarked;
