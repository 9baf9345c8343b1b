/** The engine's programs: for each file of kernels, its macros, a record for the arguments of each kernel, and the exercise
 * that a new build must pass. */
@NullMarked
package io.fieldforge.internal.backend.gpu.program;

import org.jspecify.annotations.NullMarked;
