/** Fields and curves on rows of words, a block at a time, for host values and the Java back end. An element is in the layout of
 * every vector, a word for each 64 bits; an affine point is x and then y, with zeros for infinity. */
@NullMarked
package io.fieldforge.arithmetic;

import org.jspecify.annotations.NullMarked;
