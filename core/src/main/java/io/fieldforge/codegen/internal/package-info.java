/** The kernel files, and printers that fill them in. */
@NullMarked
package io.fieldforge.codegen.internal;

import org.jspecify.annotations.NullMarked;
