/** Prints limb programs and formulas as JVM bytecode. */
@NullMarked
package io.fieldforge.jvm;

import org.jspecify.annotations.NullMarked;
