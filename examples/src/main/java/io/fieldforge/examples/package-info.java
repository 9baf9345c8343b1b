/** Each program runs on the device that FIELDFORGE_DEVICE names, or else on the best one. */
@NullMarked
package io.fieldforge.examples;

import org.jspecify.annotations.NullMarked;
