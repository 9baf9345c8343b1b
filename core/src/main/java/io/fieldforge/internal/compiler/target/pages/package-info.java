/** Memory straight from the operating system, for machine code and for large vectors. */
@NullMarked
package io.fieldforge.internal.compiler.target.pages;

import org.jspecify.annotations.NullMarked;
