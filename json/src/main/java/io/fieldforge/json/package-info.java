/** The one way in which JSON is read. */
@NullMarked
package io.fieldforge.json;

import org.jspecify.annotations.NullMarked;
