/** What the layers above need of host values, and users do not: their limbs, and the byte work of encodings. */
@NullMarked
package io.fieldforge.internal.values;

import org.jspecify.annotations.NullMarked;
