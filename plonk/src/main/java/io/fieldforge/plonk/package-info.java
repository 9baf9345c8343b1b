/** PLONK (Gabizon, Williamson and Ciobotaru, 2019), with snarkjs's keys, transcript and proofs. */
@NullMarked
package io.fieldforge.plonk;

import org.jspecify.annotations.NullMarked;
