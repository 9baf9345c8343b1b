/** Groth16 on BN254 and BLS12-381: load a {@link io.fieldforge.groth16.ProvingKey} once, and prove with it from any thread. */
@NullMarked
package io.fieldforge.groth16;

import org.jspecify.annotations.NullMarked;
