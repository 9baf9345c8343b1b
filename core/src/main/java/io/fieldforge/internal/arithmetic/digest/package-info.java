/** Keccak-256 and SHA-256 on the host, and their constants for kernels. */
@NullMarked
package io.fieldforge.internal.arithmetic.digest;

import org.jspecify.annotations.NullMarked;
