/** Partial evaluation: runs a circuit's procedures once, with unknown inputs, and leaves in a graph the work that depends on them. */
@NullMarked
package io.fieldforge.witness.evaluation;

import org.jspecify.annotations.NullMarked;
