/** Long computations with no branch, such as a pairing: recorded once, and then run from a table by an interpreter for each kind of device. */
@NullMarked
package io.fieldforge.internal.compiler.ir.dataflow;

import org.jspecify.annotations.NullMarked;
