/** Generates self-contained CUDA and OpenCL source for any field or curve: see {@link io.fieldforge.codegen.SourceBuilder}. */
@NullMarked
package io.fieldforge.codegen;

import org.jspecify.annotations.NullMarked;
