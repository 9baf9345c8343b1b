/** The choice of host code, and what every processor must offer. The printers are in the packages below. */
@NullMarked
package io.fieldforge.internal.compiler.target;

import org.jspecify.annotations.NullMarked;
