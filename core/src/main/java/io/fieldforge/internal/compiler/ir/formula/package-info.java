/** What to compute with field elements, as data: straight-line programs, and the formulas that every back end shares. Each
 * target has a printer of these, so a formula is written once. */
@NullMarked
package io.fieldforge.internal.compiler.ir.formula;

import org.jspecify.annotations.NullMarked;
