/**
 * Arguments about multilinear polynomials, which share one {@link io.fieldforge.tensor.argument.Channel}: commitments, lookups and
 * products of matrices.
 */
@NullMarked
package io.fieldforge.tensor.argument;

import org.jspecify.annotations.NullMarked;
