/** A field's generated arithmetic, for modules that keep their own words. It is no part of the public API. */
@NullMarked
package io.fieldforge.spi.words;

import org.jspecify.annotations.NullMarked;
