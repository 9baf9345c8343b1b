/** Users' expressions on a GPU. */
@NullMarked
package io.fieldforge.internal.backend.gpu.formulas;

import org.jspecify.annotations.NullMarked;
