/**
 * Fields and curves on mutable {@code long[]} limbs, for host values and the Java back end. Results go to the first
 * argument, which may also be an operand.
 */
@NullMarked
package io.fieldforge.arithmetic;

import org.jspecify.annotations.NullMarked;
