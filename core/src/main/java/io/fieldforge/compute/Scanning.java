package io.fieldforge.compute;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Field;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.compute.DeviceVector.Work;
import io.fieldforge.internal.backend.FieldOps.Direction;
import io.fieldforge.internal.backend.FieldOps.Operation;
import io.fieldforge.internal.backend.FieldOps.Scan;
import io.fieldforge.internal.compute.Operands;

/** The scans of a {@link FieldVector}, in which each result takes in the one before. */
record Scanning(Field field) {
    Work prefixes(Operation operation) {
        Scan scan = new Scan(operation, field.one(), 1, Direction.FORWARD);
        return (call, out, in) -> call.stream().field(field).scan(scan, out, in);
    }

    /** Each prefix ends before its own element, so the first is empty. */
    Work exclusivePrefixes(Operation operation) {
        FieldElement identity = operation.identity(field);
        return (call, out, in) -> {
            if (out.length() > 0) {
                call.stream().field(field).powers(out.slice(0, 1), identity, identity);
                prefixes(operation).run(call, out.from(1), in.slice(0, in.length() - 1));
            }
        };
    }

    Work suffixSums(FieldElement factor, long step) {
        if (step < 1) {
            throw new InvalidInputException("the step must be at least 1, not " + step);
        }
        Operands.requireIn(field, factor);
        return (call, out, in) -> call.stream()
                .field(field)
                .scan(
                        new Scan(Operation.MULTIPLY_ADD, factor, Math.clamp(in.length(), 1, step), Direction.BACKWARD),
                        out,
                        in);
    }
}
