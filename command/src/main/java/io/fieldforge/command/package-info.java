/** The options, streams and exit status that the plain command and Spark's share. */
@NullMarked
package io.fieldforge.command;

import org.jspecify.annotations.NullMarked;
