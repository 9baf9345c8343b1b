package io.fieldforge.hash;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.algebra.PrimeField;
import io.fieldforge.compute.FieldVector;
import io.fieldforge.internal.arithmetic.field.Packing;
import io.fieldforge.internal.arithmetic.field.Permutation;
import io.fieldforge.internal.backend.HashOps;
import io.fieldforge.internal.compiler.ir.formula.Rounds;
import io.fieldforge.internal.compiler.ir.routine.Rows;
import io.fieldforge.internal.compute.Call;
import io.fieldforge.internal.compute.Operands;
import io.fieldforge.internal.compute.Region;
import io.fieldforge.internal.driver.Span;
import io.fieldforge.internal.values.ElementList;
import io.fieldforge.internal.values.HostField;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A permutation as a sponge, on the host and on a device. Its rounds are made when they are first needed. Thread-safe. */
final class Sponge {
    private final PrimeField field;
    private final Supplier<Rounds> rounds;
    private volatile @Nullable Permutation permutation;

    /** A block that no thread uses now. Making one takes as long as a single permutation does. */
    private final AtomicReference<@Nullable Rows> idle = new AtomicReference<>();

    Sponge(PrimeField field, Supplier<Rounds> rounds) {
        this.field = field;
        this.rounds = rounds;
    }

    PrimeField field() {
        return field;
    }

    /** Takes {@code count} rows of that many elements each, and returns the outputs of one after another. */
    Rows absorb(Permutation.Mode mode, int count, int width, Rows elements) {
        Permutation own = permutation();
        Packing packing = own.packing();
        Rows block = Objects.requireNonNullElseGet(idle.getAndSet(null), own::newBlock);
        Rows results = HostField.of(field).arithmetic().rows(count * mode.outputs());
        for (int first = 0; first < count; first += own.blockRows()) {
            int rows = Math.min(own.blockRows(), count - first);
            Rows part = elements.from(first * width);
            own.absorb(mode, block, rows, width, (column, columns, slots) -> {
                for (int i = 0; i < columns; i++) {
                    packing.copy(rows, slots.row(i), column(part.from((int) column + i), width));
                }
            });
            for (int i = 0; i < mode.outputs(); i++) {
                packing.copy(
                        rows,
                        column(results.from(first * mode.outputs() + i), mode.outputs()),
                        own.slots(block, 0).row(i));
            }
        }
        idle.set(block);
        return results;
    }

    /** One row of exactly the mode's rate. */
    List<FieldElement> absorbOne(Permutation.Mode mode, List<FieldElement> row) {
        if (row.size() != mode.rate()) {
            throw new InvalidInputException("expected " + mode.rate() + " elements, but got " + row.size());
        }
        HostField host = HostField.of(field);
        Rows elements = host.arithmetic().rows(row.size());
        ElementList.copyWords(host, row, elements);
        return new ElementList(host, List.of(absorb(mode, 1, row.size(), elements)), mode.outputs());
    }

    /** Each row of the mode's rate, into a new vector of the same scope. */
    FieldVector absorbRows(Permutation.Mode mode, FieldVector rows) {
        Operands.requireOver(field, rows);
        long count = Operands.rows(rows.length(), mode.rate());
        return rows.scope().tidy(() -> {
            FieldVector results = rows.scope().zeros(field, count * mode.outputs());
            if (count > 0) {
                Region.of(results)
                        .inspect(call -> absorb(
                                call,
                                mode,
                                call.write(Region.of(results)),
                                mode.outputs(),
                                HashOps.Table.ofRows(call.read(Region.of(rows)), mode.rate())));
            }
            return results;
        });
    }

    void absorb(Call call, Permutation.Mode mode, Span out, long outStep, HashOps.Table in) {
        call.stream().hashes().absorb(field, permutation(), mode, out, outStep, in);
    }

    /** Of the field's own rows, which hold a matrix of that width. */
    private Packing.Line column(Rows top, int width) {
        return new Packing.Line(top, 0, width * permutation().packing().perRow());
    }

    /** Two threads may each make one, which does no harm. */
    private Permutation permutation() {
        Permutation known = permutation;
        if (known == null) {
            known = new Permutation(HostField.of(field).arithmetic(), rounds.get());
            permutation = known;
        }
        return known;
    }
}
