/** A circuit's graph as a straight list of steps on registers, and the machine that runs it. */
@NullMarked
package io.fieldforge.witness.tape;

import org.jspecify.annotations.NullMarked;
