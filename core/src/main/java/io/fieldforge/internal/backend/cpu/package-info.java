/** The Java back end. Vectors are packed as on a GPU, though with the Montgomery factor of the JVM's own limbs. */
@NullMarked
package io.fieldforge.internal.backend.cpu;

import org.jspecify.annotations.NullMarked;
