/** The commands and their options. */
@NullMarked
package io.fieldforge.cli;

import org.jspecify.annotations.NullMarked;
