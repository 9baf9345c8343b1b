package io.fieldforge.stark;

import io.fieldforge.algebra.Field;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.hash.Challenger;
import io.fieldforge.hash.Digest;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * What one proof is about, and the steps of the transcript that prover and verifier share.
 *
 * @param isMachine whether the transcript is that of Plonky3's batch-stark, and not that of its uni-stark
 * @param publicValues those of each table
 * @param fixedCap the commitment to the fixed columns; empty if there are none
 */
record Statement(
        Fri fri, boolean isMachine, List<Table> tables, List<List<FieldElement>> publicValues, List<Digest> fixedCap) {
    /** The challenges so far, by the names that constraints have for them. */
    final class Transcript {
        private final Challenger challenger = fri.challenger();
        private final Map<String, FieldElement> challenges = new HashMap<>(Map.of(LogUp.BASIS, basis()));

        /** Observes the statement and the trace's commitment, and draws the challenges of the lookups if there are any. */
        Transcript(List<Digest> traceCap) {
            if (isMachine) {
                observeSizes(fri.extension(), tables.size());
                tables.forEach(table -> observeSizes(
                        fri.extension(),
                        table.rows().logSize(),
                        table.rows().logSize(),
                        table.air().columns().size(),
                        table.constraints().chunks()));
            } else {
                // The zero is the number of fixed columns.
                observeSizes(
                        fri.field(),
                        tables.getFirst().rows().logSize(),
                        tables.getFirst().rows().logSize(),
                        0);
            }
            Fri.observe(challenger, traceCap);
            publicValues.forEach(challenger::observe);
            if (isMachine) {
                tables.forEach(table ->
                        observeSizes(fri.extension(), table.air().fixedColumns().size()));
                Fri.observe(challenger, fixedCap);
            }
            if (has(Part.PERMUTATION)) {
                draw(LogUp.ALPHA);
                draw(LogUp.BETA);
            }
        }

        /** Draws the challenge that combines the constraints. Both lists are empty if there is no lookup. */
        void observePermutation(List<Digest> cap, List<FieldElement> terminals) {
            Fri.observe(challenger, cap);
            challenger.observe(terminals);
            draw(Constraints.ALPHA);
        }

        /** Returns the point ζ. */
        FieldElement observeQuotient(List<Digest> cap) {
            Fri.observe(challenger, cap);
            return challenger.sample(fri.extension());
        }

        Challenger challenger() {
            return challenger;
        }

        /** A table's public values, its terminal and the challenges so far. */
        Map<String, FieldElement> parameters(int table, Optional<FieldElement> terminal) {
            Map<String, FieldElement> all = new HashMap<>(challenges);
            all.putAll(tables.get(table).air().named(publicValues.get(table)));
            terminal.ifPresent(value -> all.put(LogUp.TERMINAL, value));
            return all;
        }

        private void draw(String name) {
            challenges.put(name, challenger.sample(fri.extension()));
        }

        private void observeSizes(Field field, int... sizes) {
            challenger.observe(IntStream.of(sizes).mapToObj(field::element).toList());
        }
    }

    boolean has(Part part) {
        return tables.stream().anyMatch(table -> table.has(part));
    }

    /** The places of the tables that have such columns. */
    List<Integer> with(Part part) {
        return IntStream.range(0, tables.size())
                .filter(index -> tables.get(index).has(part))
                .boxed()
                .toList();
    }

    /** Whether the terminals of the lookups add up to zero. */
    boolean balances(List<FieldElement> terminals) {
        return terminals.stream()
                .reduce(fri.extension().zero(), FieldElement::add)
                .isZero();
    }

    private FieldElement basis() {
        return fri.extension()
                .fromCoefficients(IntStream.range(0, fri.extension().degree())
                        .mapToObj(k -> fri.field().element(k == 1 ? 1 : 0))
                        .toList());
    }
}
