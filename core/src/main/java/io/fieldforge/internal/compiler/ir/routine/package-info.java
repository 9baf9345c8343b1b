/** A formula as code that the host runs over rows of words, whichever printer made it. */
@NullMarked
package io.fieldforge.internal.compiler.ir.routine;

import org.jspecify.annotations.NullMarked;
