/** Checks hot code. {@link io.fieldforge.hot.Stage} starts the JVMs, and {@link io.fieldforge.hot.Workloads} lists what they run. */
@NullMarked
package io.fieldforge.hot;

import org.jspecify.annotations.NullMarked;
