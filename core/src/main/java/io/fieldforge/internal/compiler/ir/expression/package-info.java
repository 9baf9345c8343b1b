/** The expressions that users write: their trees, their text, and their translation into formulas. */
@NullMarked
package io.fieldforge.internal.compiler.ir.expression;

import org.jspecify.annotations.NullMarked;
