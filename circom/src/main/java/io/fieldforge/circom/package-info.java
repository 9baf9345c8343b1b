/** The files that both provers take: a circuit's constraints, a witness, and a ceremony's powers of tau. */
@NullMarked
package io.fieldforge.circom;

import org.jspecify.annotations.NullMarked;
