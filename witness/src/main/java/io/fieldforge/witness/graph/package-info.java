/** What a circuit computes from its inputs, as a graph of operations on field elements. */
@NullMarked
package io.fieldforge.witness.graph;

import org.jspecify.annotations.NullMarked;
