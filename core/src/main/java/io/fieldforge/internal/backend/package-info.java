/**
 * The batch primitives that a back end implements, the planners that size them, and what is built on them once for all
 * back ends. Operands are spans, already checked. An output may be the very span of an input unless a method says
 * otherwise, but never overlaps one in part. A method that finds an index returns −1 for none.
 */
@NullMarked
package io.fieldforge.internal.backend;

import org.jspecify.annotations.NullMarked;
