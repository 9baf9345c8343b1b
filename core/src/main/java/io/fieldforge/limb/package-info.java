/** Field arithmetic as data: straight-line programs over limbs, their interpreter and their JVM bytecode. */
@NullMarked
package io.fieldforge.limb;

import org.jspecify.annotations.NullMarked;
