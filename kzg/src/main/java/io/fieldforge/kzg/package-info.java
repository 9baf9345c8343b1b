/**
 * KZG commitments. {@link io.fieldforge.kzg.EthereumKzg} serves EIP-4844 and EIP-7594;
 * {@link io.fieldforge.kzg.KzgScheme} and {@link io.fieldforge.kzg.Fk20} take any size, on either pairing curve.
 */
@NullMarked
package io.fieldforge.kzg;

import org.jspecify.annotations.NullMarked;
