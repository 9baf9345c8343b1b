/** The exceptions that tell bad input from a failed device. */
@NullMarked
package io.fieldforge;

import org.jspecify.annotations.NullMarked;
