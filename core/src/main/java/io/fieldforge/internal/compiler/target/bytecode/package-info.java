/** Prints limb programs and formulas as JVM bytecode. */
@NullMarked
package io.fieldforge.internal.compiler.target.bytecode;

import org.jspecify.annotations.NullMarked;
