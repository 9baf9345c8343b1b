/** Miller's loop, the final exponentiation, and the tower of fields that they run in. */
@NullMarked
package io.fieldforge.internal.arithmetic.pairing;

import org.jspecify.annotations.NullMarked;
