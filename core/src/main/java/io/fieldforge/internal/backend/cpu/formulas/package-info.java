/** Users' expressions on a CPU. */
@NullMarked
package io.fieldforge.internal.backend.cpu.formulas;

import org.jspecify.annotations.NullMarked;
