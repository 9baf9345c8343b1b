package io.fieldforge.compute;

import io.fieldforge.algebra.Field;
import io.fieldforge.internal.backend.FieldOps;
import io.fieldforge.internal.backend.FieldOps.Operation;
import io.fieldforge.internal.compute.Call;
import io.fieldforge.internal.compute.FieldTransfer;
import io.fieldforge.internal.driver.Span;

/** Arithmetic on the elements of a field, with a second operand in that field or in its prime field. */
record Elementwise(Call call, Field field) {
    void combine(Operation operation, Span out, Span in, FieldVector other) {
        if (operation == Operation.MULTIPLY && other.isBaseOf(field)) {
            MixedArithmetic.multiply(call, other.field(), out, in, call.read(other.region()));
        } else {
            ops().combine(operation, out, in, operand(out, other));
        }
    }

    void divide(Span out, Span in, FieldVector other) {
        if (other.isBaseOf(field)) {
            Span divisors = call.read(other.region());
            Span inverses = call.temporary().like(divisors);
            new Elementwise(call, other.field()).invert(inverses, divisors);
            MixedArithmetic.multiply(call, other.field(), out, in, inverses);
            return;
        }
        Span inverses = out.equals(in) ? call.temporary().like(in) : out;
        invert(inverses, operand(inverses, other));
        ops().combine(Operation.MULTIPLY, out, in, inverses);
    }

    void invert(Span out, Span in) {
        long zero = ops().invert(out, in);
        if (zero >= 0) {
            throw new ArithmeticException("division by zero at index " + zero);
        }
    }

    /** A vector's elements in this field, safe to read while {@code out} is written. */
    Span operand(Span out, FieldVector other) {
        if (other.field().equals(field)) {
            return call.readBeside(out, other.region());
        }
        Span lifted = call.temporary().allocate(other.length(), out.itemBytes());
        new FieldTransfer(call, field).lift(lifted, call.read(other.region()));
        return lifted;
    }

    private FieldOps ops() {
        return call.stream().field(field);
    }
}
