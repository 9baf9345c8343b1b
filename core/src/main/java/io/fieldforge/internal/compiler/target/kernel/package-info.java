/** The kernel files, and printers that fill them in. */
@NullMarked
package io.fieldforge.internal.compiler.target.kernel;

import org.jspecify.annotations.NullMarked;
