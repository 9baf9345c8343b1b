/** One field operation as data: a straight-line program over machine words, and an interpreter to test it with. */
@NullMarked
package io.fieldforge.internal.compiler.ir.limb;

import org.jspecify.annotations.NullMarked;
