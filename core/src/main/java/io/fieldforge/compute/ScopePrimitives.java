package io.fieldforge.compute;

import io.fieldforge.backend.Moves;
import io.fieldforge.compute.internal.Primitives;
import io.fieldforge.driver.Span;
import java.util.List;

final class ScopePrimitives extends Primitives {
    @Override
    public FieldVector compute(FieldVector receiver, long length, List<FieldVector> operands, Work work) {
        operands.forEach(receiver::requireLike);
        return receiver.derive(
                length,
                (call, out) -> work.run(
                        call.lane(),
                        out,
                        operands.stream()
                                .map(operand -> call.read(operand.region()))
                                .toList()));
    }

    @Override
    public long trimmedLength(FieldVector vector) {
        return vector.region().query(call -> {
            Span span = call.read(vector.region());
            return call.lane().moves().find(Moves.Search.LAST_NON_ZERO, span, span) + 1;
        });
    }
}
