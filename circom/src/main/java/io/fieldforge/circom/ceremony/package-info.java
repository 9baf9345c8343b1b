/** What both phases of a ceremony are made of, and the first phase itself. */
@NullMarked
package io.fieldforge.circom.ceremony;

import org.jspecify.annotations.NullMarked;
