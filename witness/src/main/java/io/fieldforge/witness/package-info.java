/** Runs the WebAssembly that circom makes of a circuit, on Chicory's compiler. */
@NullMarked
package io.fieldforge.witness;

import org.jspecify.annotations.NullMarked;
