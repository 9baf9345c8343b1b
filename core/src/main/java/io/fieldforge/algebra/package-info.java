/**
 * Immutable host values that need no engine: fields and their elements, curves and their points, domains, encodings,
 * and the catalogue of well-known fields and curves. Nothing here runs in constant time.
 */
@NullMarked
package io.fieldforge.algebra;

import org.jspecify.annotations.NullMarked;
