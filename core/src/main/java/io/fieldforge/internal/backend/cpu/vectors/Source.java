package io.fieldforge.internal.backend.cpu.vectors;

import io.fieldforge.internal.compiler.ir.routine.Rows;
import io.fieldforge.internal.driver.Span;

/** An operand of a formula that runs along vectors. */
sealed interface Source {
    /** A vector, which starts over at its end. */
    record Vector(Span span) implements Source {}

    /** Rows of a block, which stay where they are as the vectors move on: one that repeats, or running totals. */
    record Block(Rows rows) implements Source {}
}
