/** Fields on blocks of rows, shared by host values and the CPU back end. */
@NullMarked
package io.fieldforge.internal.arithmetic.field;

import org.jspecify.annotations.NullMarked;
