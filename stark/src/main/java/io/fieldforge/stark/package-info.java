/** FRI as a polynomial commitment, and STARKs on it, as Plonky3's uni-stark has them. Their proofs are not zero-knowledge. */
@NullMarked
package io.fieldforge.stark;

import org.jspecify.annotations.NullMarked;
