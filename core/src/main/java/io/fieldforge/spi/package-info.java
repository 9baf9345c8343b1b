/** What the library's own modules share: threads, the cache, and a device's traits. It is no part of the public API. */
@NullMarked
package io.fieldforge.spi;

import org.jspecify.annotations.NullMarked;
