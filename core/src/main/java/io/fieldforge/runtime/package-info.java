/** What any layer may need of the host: threads, cancellation, files and memory. */
@NullMarked
package io.fieldforge.runtime;

import org.jspecify.annotations.NullMarked;
