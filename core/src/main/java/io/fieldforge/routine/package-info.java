/** A formula as code that the host runs over rows of words, whichever printer made it. */
@NullMarked
package io.fieldforge.routine;

import org.jspecify.annotations.NullMarked;
