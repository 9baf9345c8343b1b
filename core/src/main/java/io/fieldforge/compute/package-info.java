/**
 * Computing on a device. An {@link io.fieldforge.compute.Engine} is one open device, and a
 * {@link io.fieldforge.compute.Scope} is one ordered stream of work on it, which owns the vectors made in it.
 */
@NullMarked
package io.fieldforge.compute;

import org.jspecify.annotations.NullMarked;
