/**
 * Polynomials, multilinear polynomials and sumcheck, on any engine.
 *
 * <p>The first variable of a multilinear polynomial is the highest bit of an index into its values, and the last is
 * the lowest bit. Points always list their coordinates in that order.
 */
@NullMarked
package io.fieldforge.poly;

import org.jspecify.annotations.NullMarked;
