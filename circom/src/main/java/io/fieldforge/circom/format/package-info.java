/** How iden3's binary files and snarkjs's JSON are laid out. It is no part of the public API. */
@NullMarked
package io.fieldforge.circom.format;

import org.jspecify.annotations.NullMarked;
