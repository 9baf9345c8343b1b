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
import io.fieldforge.internal.values.HostField;
import java.util.ArrayList;
import java.util.Collections;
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

    /** The rows must be equally long. */
    List<List<FieldElement>> absorb(Permutation.Mode mode, List<List<FieldElement>> rows) {
        HostField host = HostField.of(field);
        Permutation own = permutation();
        Packing packing = own.packing();
        Rows block = Objects.requireNonNullElseGet(idle.getAndSet(null), own::newBlock);
        List<List<FieldElement>> results = new ArrayList<>();
        for (int first = 0; first < rows.size(); first += own.blockRows()) {
            List<List<FieldElement>> part = rows.subList(first, Math.min(rows.size(), first + own.blockRows()));
            own.absorb(mode, block, part.size(), part.getFirst().size(), (column, count, slots) -> {
                for (int row = 0; row < part.size(); row++) {
                    Rows elements = host.arithmetic().rows(count);
                    for (int i = 0; i < count; i++) {
                        elements.set(i, host.words(part.get(row).get((int) column + i)));
                    }
                    packing.copy(count, slots.shifted(row), packing.unpacked(elements));
                }
            });
            for (int row = 0; row < part.size(); row++) {
                List<FieldElement> result = new ArrayList<>();
                Rows elements = host.arithmetic().rows(mode.outputs());
                packing.copy(
                        mode.outputs(),
                        packing.unpacked(elements),
                        own.slots(block, 0).shifted(row));
                for (int i = 0; i < mode.outputs(); i++) {
                    result.add(host.element(elements.get(i, elements.step())));
                }
                results.add(Collections.unmodifiableList(result));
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
        return absorb(mode, List.of(row)).getFirst();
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
