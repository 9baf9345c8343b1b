/** Prints routines as x86-64 machine code at run time, and runs them. */
@NullMarked
package io.fieldforge.internal.compiler.target.x86;

import org.jspecify.annotations.NullMarked;
