/** The fieldforge-spark command. Its interface is the command line. */
@NullMarked
package io.fieldforge.spark.command;

import org.jspecify.annotations.NullMarked;
