/** The back end for CUDA and OpenCL: it compiles the files in {@code kernels/} on first use, and launches them. */
@NullMarked
package io.fieldforge.internal.backend.gpu;

import org.jspecify.annotations.NullMarked;
