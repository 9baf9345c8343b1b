/** Turns circom's WebAssembly into procedures of a few instructions, in which each call of its field library is one step. */
@NullMarked
package io.fieldforge.witness.lifting;

import org.jspecify.annotations.NullMarked;
