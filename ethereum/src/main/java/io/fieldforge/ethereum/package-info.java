/** What an Ethereum client verifies: {@link io.fieldforge.ethereum.Bls} and {@link io.fieldforge.ethereum.Precompiles}. */
@NullMarked
package io.fieldforge.ethereum;

import org.jspecify.annotations.NullMarked;
