/** Hashes, Merkle trees and a challenger, bit for bit as Plonky3 and circomlib have them. */
@NullMarked
package io.fieldforge.hash;

import org.jspecify.annotations.NullMarked;
