/** Turns a formula into steps on vectors of 64-bit lanes, so that one instruction serves several rows. It knows no processor. */
@NullMarked
package io.fieldforge.internal.compiler.ir.lanes;

import org.jspecify.annotations.NullMarked;
