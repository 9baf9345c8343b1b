/** Hashing to curves, by RFC 9380. */
@NullMarked
package io.fieldforge.internal.arithmetic.hashing;

import org.jspecify.annotations.NullMarked;
