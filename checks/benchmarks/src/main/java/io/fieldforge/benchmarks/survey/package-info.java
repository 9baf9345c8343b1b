/** A row for each public operation and command, and the bound that the machine sets for it. */
@NullMarked
package io.fieldforge.benchmarks.survey;

import org.jspecify.annotations.NullMarked;
