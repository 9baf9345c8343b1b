/** Naive arithmetic to hold the library against. Clarity is all that counts here. */
@NullMarked
package io.fieldforge.reference;

import org.jspecify.annotations.NullMarked;
