package io.fieldforge.stark;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Domain;
import io.fieldforge.algebra.Field;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.algebra.PrimeField;
import io.fieldforge.compute.Expression;
import io.fieldforge.compute.FieldVector;
import io.fieldforge.compute.Ordering;
import io.fieldforge.compute.Scope;
import io.fieldforge.hash.Matrix;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.LongFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** An AIR at one height: the quotient of its constraints on the device, and the verifier's check of that at a point. Thread-safe. */
record Table(Air air, Domain rows, Constraints constraints) {
    /**
     * Checks the height.
     *
     * @throws InvalidInputException if the AIR cannot have it
     */
    static Table of(Fri fri, Air air, long height, LongFunction<Constraints> constraintsAt) {
        fri.requireHeight(height);
        if (air.rows().orElse(height) != height) {
            throw new InvalidInputException("the AIR has " + air.rows().getAsLong() + " rows, and the trace " + height);
        }
        for (Air.Periodic column : air.periodicColumns()) {
            if (column.values().size() > height) {
                throw new InvalidInputException("the period of '" + column.name() + "' is "
                        + column.values().size() + ", past the " + height + " rows");
            }
        }
        Constraints constraints = constraintsAt.apply(height);
        if (!air.degrees().fit(height, constraints.chunks())) {
            throw new InvalidInputException("a constraint has is_transition as a factor too often for a trace of "
                    + (height == 1 ? "one row" : height + " rows"));
        }
        if (height * constraints.chunks() > 1L << fri.field().twoAdicity()) {
            throw new InvalidInputException(
                    "the field has no domain for a quotient of " + constraints.chunks() + " times " + height + " rows");
        }
        return new Table(air, Domain.of(fri.field(), height), constraints);
    }

    List<String> columns(Part part) {
        return switch (part) {
            case TRACE -> air.columns();
            case FIXED -> air.fixedColumns();
            case PERMUTATION -> constraints.logUp().columns();
        };
    }

    boolean has(Part part) {
        return !columns(part).isEmpty();
    }

    boolean readsNextRow(Part part) {
        return switch (part) {
            case TRACE -> air.names().readsNextRow(Names.Kind.COLUMN);
            case FIXED -> air.names().readsNextRow(Names.Kind.FIXED);
            case PERMUTATION -> has(part);
        };
    }

    /** The point, and the one a row further on if that is wanted. */
    List<FieldElement> points(FieldElement zeta, boolean withNext) {
        return withNext ? List.of(zeta, zeta.mul(zeta.field().lift(rows.root()))) : List.of(zeta);
    }

    /** The cosets of the rows that make up the quotient's domain. */
    List<Domain> chunkCosets() {
        PrimeField field = air.field();
        Domain whole = Domain.of(field, rows.size() * constraints.chunks()).coset(field.generator());
        return IntStream.range(0, constraints.chunks())
                .mapToObj(i -> rows.coset(whole.element(i)))
                .toList();
    }

    /** The quotient on each of the {@link #chunkCosets}, from the committed extension of each part that the table has. */
    List<Matrix> quotient(Map<Part, Matrix> extended, Map<String, FieldElement> parameters, KnownColumns known) {
        Map<Part, FieldVector> values = new EnumMap<>(Part.class);
        extended.forEach((part, matrix) -> values.put(part, onQuotientDomain(matrix)));
        int logChunks = Integer.numberOfTrailingZeros(constraints.chunks());
        List<Matrix> chunks = new ArrayList<>();
        for (Domain coset : chunkCosets()) {
            long first = FriVerifier.reversed(chunks.size(), logChunks) * rows.size();
            Bindings bindings = new Bindings(parameters);
            values.forEach((part, vector) -> bindings.with(columns(part), vector, first, rows.size()));
            chunks.add(Matrix.ofRows(
                    constraints.quotient(
                            known.addTo(bindings, air, coset, rows), Selector.vanishing(coset.shift(), rows)),
                    1));
        }
        values.values().forEach(FieldVector::close);
        return chunks;
    }

    /** Whether the constraints at ζ are the quotient times ζⁿ − 1. The values have the table's shape. */
    boolean holdsAt(FieldElement zeta, MachineProof.Table opened, Map<String, FieldElement> parameters) {
        FieldElement vanishing = Selector.vanishing(zeta, rows);
        if (vanishing.isZero()) {
            return false;
        }
        Map<String, FieldElement> local = new HashMap<>(parameters);
        Map<String, FieldElement> next = new HashMap<>();
        for (Part part : Part.values()) {
            Iterator<String> names = columns(part).iterator();
            opened.of(part).local().forEach(value -> local.put(names.next(), value));
            Iterator<String> again = columns(part).iterator();
            opened.of(part).next().forEach(value -> next.put(again.next(), value));
        }
        Stream.of(Selector.values()).forEach(selector -> local.put(selector.text(), selector.at(zeta, rows)));
        air.periodicColumns()
                .forEach(column ->
                        local.put(column.name(), KnownColumns.periodicAt(column.values(), zeta, rows.size())));
        FieldElement combination = constraints.combination(
                Objects.requireNonNull(parameters.get(Constraints.ALPHA)),
                (name, rotation) -> Objects.requireNonNull((rotation == 0 ? local : next).get(name)));
        return combination.equals(
                quotientAt(vanishing, opened.quotientChunks(), Objects.requireNonNull(parameters.get(LogUp.BASIS)))
                        .mul(vanishing));
    }

    /** Names the first row in which one of the AIR's own constraints is not zero, and the first such constraint there. */
    Optional<String> firstViolation(Bindings onRows) {
        Scope scope = onRows.scope();
        long firstRow = rows.size();
        String message = null;
        try (KnownColumns known = new KnownColumns(scope);
                FieldVector zeros = scope.zeros(air.field(), rows.size())) {
            known.addTo(onRows, air, rows, rows);
            for (int i = 0; i < air.constraints().size(); i++) {
                Expression constraint = air.constraints().get(i);
                long row = scope.tidyAll(() -> onRows.evaluation(List.of(constraint))
                                .evaluate()
                                .firstDifference(zeros))
                        .orElse(firstRow);
                if (row < firstRow) {
                    firstRow = row;
                    message = "row " + row + " breaks constraint " + i + ", " + constraint + " (both count from 0)";
                }
            }
        }
        return Optional.ofNullable(message);
    }

    /**
     * Each column on the quotient's domain, a coset after another, with the cosets in bit-reversed order and each one's rows in natural order. The
     * extension starts with that domain, unless it is too short.
     */
    private FieldVector onQuotientDomain(Matrix extended) {
        long height = extended.shape().height();
        long needed = rows.size() * constraints.chunks();
        return extended.scope().tidy(() -> {
            FieldVector values = extended.columns();
            if (needed < height) {
                values = values.columns(height, 0, needed);
            } else if (needed > height) {
                FieldElement shift = air.field().generator();
                values = values.columns(height, 0, rows.size())
                        .inverseNttInPlace(rows.coset(shift), Ordering.REVERSED_TO_NATURAL)
                        .paddedNtt(
                                rows.size(), Domain.of(air.field(), needed).coset(shift), Ordering.NATURAL_TO_REVERSED);
            }
            return values.bitReverse(rows.size());
        });
    }

    /** Chunk i is weighted by the polynomial in xⁿ that is 1 on its own coset, and 0 on the others. */
    private FieldElement quotientAt(FieldElement vanishing, List<List<FieldElement>> chunks, FieldElement basis) {
        Field extension = vanishing.field();
        List<FieldElement> labels = chunkCosets().stream()
                .map(coset -> extension.lift(Selector.vanishing(coset.shift(), rows)))
                .toList();
        FieldElement quotient = extension.zero();
        for (int i = 0; i < labels.size(); i++) {
            FieldElement term = Combination.of(chunks.get(i), basis);
            for (FieldElement other : labels) {
                term = other.equals(labels.get(i))
                        ? term
                        : term.mul(vanishing.sub(other)).div(labels.get(i).sub(other));
            }
            quotient = quotient.add(term);
        }
        return quotient;
    }
}
