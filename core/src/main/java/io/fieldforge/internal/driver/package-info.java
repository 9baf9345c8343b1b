/** Device memory, programs and launches, with no algebra. Every failure is a {@code DeviceException}. */
@NullMarked
package io.fieldforge.internal.driver;

import org.jspecify.annotations.NullMarked;
