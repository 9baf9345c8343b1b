package io.fieldforge.tensor.argument;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.algebra.PrimeField;
import io.fieldforge.compute.FieldVector;
import io.fieldforge.compute.Scope;
import io.fieldforge.poly.Multilinear;
import io.fieldforge.poly.Transcript;
import io.fieldforge.tensor.Shape;
import io.fieldforge.tensor.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Shows that the entries of some tensors are rows of {@link Table}s, by Haböck's LogUp: at a random α, the sum of 1/(α + row) over all entries equals
 * that of m/(α + row) over the tables, where m counts each row. GKR adds the fractions, so nothing is committed for it but those multiplicities.
 *
 * <p>A row is its first column, plus β times its second, plus β² times its table's number from 1. Padding has the number 0, so it is shown to be
 * zeros. The channel must have absorbed whatever fixes the tensors and the multiplicities; this absorbs the tables and shapes. Immutable.
 */
public final class Lookups {
    private final PrimeField field;
    private final List<Lookup> lookups;
    private final List<Table> tables;
    private final List<Batch> batches;
    private final FractionSum fractions;

    private final FieldElement digest;

    /** Tensors of one shape, one for each column of a table, whose entries at each place are one of its rows. */
    public record Lookup(Table table, Shape shape) {}

    /**
     * What is left to check.
     *
     * @param columns for each lookup, a claim on each of its tensors
     * @param multiplicities a claim for each of the {@link #tables}
     */
    public record Claims(List<List<Claim>> columns, List<Claim> multiplicities) {}

    /** The prover's polynomials, by the index of their lookup or table. */
    private record Witness(Scope scope, IntFunction<List<Values>> columns, List<Values> multiplicities) {}

    private record Challenges(FieldElement alpha, FieldElement beta) {}

    /**
     * Prepares the argument.
     *
     * @throws InvalidInputException if the field has under 120 bits. In a larger one, no count can wrap around.
     */
    public Lookups(PrimeField field, List<Lookup> lookups) {
        this.field = field;
        this.lookups = List.copyOf(lookups);
        tables = this.lookups.stream().map(Lookup::table).distinct().toList();
        fractions = new FractionSum(field);
        batches = Batch.pack(IntStream.range(0, lookups.size() + tables.size())
                .mapToObj(run -> lookupOf(run).shape.variables())
                .toList());
        Transcript statement = Transcript.sha256("fieldforge lookups");
        for (Table table : tables) {
            statement.absorb("table", new byte[0]);
            table.columns().forEach(column -> column.absorbInto(statement, "column"));
        }
        this.lookups.forEach(lookup ->
                statement.absorb("lookup", (tables.indexOf(lookup.table) + " " + lookup.shape).getBytes(UTF_8)));
        digest = statement.challenge("digest", field);
    }

    /** Returns a hash of the tables and the shapes. */
    public FieldElement digest() {
        return digest;
    }

    /** Returns the distinct tables, in the order of their first use. */
    public List<Table> tables() {
        return tables;
    }

    /**
     * Returns how often each row of a table is looked up. Commit to that before {@link #prove}.
     *
     * @param columns gives the tensors of each lookup, by its index; what it makes in the scope is freed after each use
     * @throws InvalidInputException if an entry of a first column is outside the table
     */
    public Values multiplicities(Scope scope, Table table, IntFunction<List<Values>> columns) {
        int rows = 1 << table.outputs().shape().variables();
        FieldVector counts = scope.zeros(field, rows);
        FieldElement offset = field.element(table.inputs().min()).neg();
        IntStream.range(0, lookups.size())
                .filter(index -> lookups.get(index).table.equals(table))
                .forEach(index -> scope.tidy(() -> {
                    Shape shape = lookups.get(index).shape;
                    Mask mask = new Mask(scope, shape, field);
                    columns.apply(index)
                            .getFirst()
                            .inPieces(
                                    1,
                                    (first, entries) -> counts.addInPlace(
                                            mask.addInto(entries, entries, first, field.zero(), offset)
                                                    .histogram(rows)));
                    // The padding was counted as the first row.
                    counts.slice(0, 1).subInPlace(field.element(padding(shape)));
                }));
        return Values.of(Multilinear.of(counts));
    }

    /**
     * Runs the prover's side.
     *
     * @param columns as for {@link #multiplicities}
     * @param multiplicities those of each of the {@link #tables}
     * @throws InvalidInputException if an entry is not in its table
     */
    public Claims prove(Channel channel, Scope scope, IntFunction<List<Values>> columns, List<Values> multiplicities) {
        return scope.tidyAll(() -> run(channel, new Witness(scope, columns, multiplicities)));
    }

    /**
     * Runs the verifier's side.
     *
     * @throws InvalidInputException with the reason, if the proof is wrong
     */
    public Claims verify(Channel channel) {
        return run(channel, null);
    }

    /** There is a run of fractions for each lookup, and then one for each table. */
    private Claims run(Channel channel, @Nullable Witness witness) {
        channel.transcript().absorb("lookups", List.of(digest));
        Challenges challenges = new Challenges(channel.challenge("alpha"), channel.challenge("beta"));
        SortedMap<Integer, List<Claim>> claims = new TreeMap<>();
        FieldElement sum = field.zero();
        for (Batch batch : batches) {
            FractionSum.Result leaves = fractions.reduce(
                    channel,
                    batch.variables(),
                    hasNumerators(batch),
                    witness == null ? null : leavesOf(batch, challenges, witness));
            sum = sum.add(leaves.sum());
            FieldElement numerator = field.zero();
            FieldElement denominator = field.one();
            for (Batch.Run run : batch.runs()) {
                int index = run.index();
                List<FieldElement> point = batch.within(run, leaves.point());
                Table table = lookupOf(index).table;
                List<FieldElement> sent = channel.elements(
                        "values at the leaves",
                        isTable(index) ? 1 : table.columns().size(),
                        () -> polynomialsOf(index, Objects.requireNonNull(witness)).stream()
                                .map(values -> values.evaluate(point))
                                .toList());
                claims.put(
                        index,
                        sent.stream().map(value -> new Claim(point, value)).toList());
                List<FieldElement> row = isTable(index) ? rowOf(table, point) : sent;
                FieldElement share = batch.share(field, run, leaves.point());
                numerator = numerator.add(
                        isTable(index) ? share.mul(sent.getFirst()).neg() : share);
                denominator = denominator.add(
                        share.mul(denominatorOf(index, row, point, challenges).sub(field.one())));
            }
            channel.require(
                    numerator.equals(leaves.numerator()) && denominator.equals(leaves.denominator()),
                    "the fractions of the lookups are not those of their tensors");
        }
        // Each place of padding has added 1/α.
        long padding =
                lookups.stream().mapToLong(lookup -> padding(lookup.shape)).sum();
        channel.require(sum.mul(challenges.alpha).equals(field.element(padding)), "an entry is not in its table");
        return new Claims(
                List.copyOf(claims.headMap(lookups.size()).values()),
                claims.tailMap(lookups.size()).values().stream()
                        .map(List::getFirst)
                        .toList());
    }

    /** A table's polynomials at a point. The inputs count upwards, so without padding theirs is linear in the bits of a row's number. */
    private List<FieldElement> rowOf(Table table, List<FieldElement> point) {
        List<FieldElement> row = new ArrayList<>();
        if (!table.outputs().shape().hasPadding()) {
            row.add(point.stream()
                    .reduce(field.zero(), (higher, bit) -> higher.doubled().add(bit))
                    .add(field.element(table.inputs().min())));
        }
        table.columns().stream().skip(row.size()).forEach(column -> row.add(column.evaluate(field, point)));
        return row;
    }

    private FieldElement denominatorOf(
            int run, List<FieldElement> row, List<FieldElement> point, Challenges challenges) {
        FieldElement value = challenges
                .alpha
                .add(row.getFirst())
                .add(tagOf(run, challenges).mul(lookupOf(run).shape.mask(field, point)));
        return row.size() == 1 ? value : value.add(challenges.beta.mul(row.getLast()));
    }

    /** As {@link #denominatorOf} at every leaf, after the numerators if there are any. */
    private FieldVector leavesOf(Batch batch, Challenges challenges, Witness witness) {
        Scope scope = witness.scope;
        FieldVector leaves = scope.zeros(field, hasNumerators(batch) ? 2 * batch.length() : batch.length());
        FieldVector denominators = leaves.slice(leaves.length() - batch.length(), leaves.length());
        denominators.slice(batch.runs().getLast().end(), batch.length()).addInPlace(field.one());
        batch.runs()
                .forEach(run -> scope.tidy(() -> {
                    int index = run.index();
                    Lookup lookup = lookupOf(index);
                    List<Values> own = polynomialsOf(index, witness);
                    if (isTable(index)) {
                        leaves.slice(run.offset(), run.end())
                                .subInPlace(own.getFirst().toMultilinear().values());
                    } else if (hasNumerators(batch)) {
                        leaves.slice(run.offset(), run.end()).addInPlace(field.one());
                    }
                    List<Values> columns = isTable(index)
                            ? lookup.table.columns().stream()
                                    .map(column -> Values.of(column.in(scope), field))
                                    .toList()
                            : own;
                    Mask mask = new Mask(scope, lookup.shape, field);
                    columns.getFirst().inPieces(1, (first, rows) -> {
                        FieldVector place =
                                denominators.slice(run.offset() + first, run.offset() + first + rows.length());
                        if (columns.size() > 1) {
                            rows.addScaledInPlace(
                                    columns.getLast().elements(first, first + rows.length()), challenges.beta);
                        }
                        mask.addInto(place, rows, first, challenges.alpha, tagOf(index, challenges));
                    });
                }));
        return leaves;
    }

    /** What the verifier cannot evaluate itself: a lookup's tensors, or a table's multiplicities. */
    private List<Values> polynomialsOf(int run, Witness witness) {
        Lookup lookup = lookupOf(run);
        List<Values> given =
                isTable(run) ? List.of(witness.multiplicities.get(run - lookups.size())) : witness.columns.apply(run);
        if (given.size() != (isTable(run) ? 1 : lookup.table.columns().size())
                || given.stream().anyMatch(values -> values.variables() != lookup.shape.variables())) {
            throw new InvalidInputException(
                    "the polynomials do not fit the shape " + lookup.shape + " and the columns of the " + lookup.table);
        }
        return given;
    }

    private FieldElement tagOf(int run, Challenges challenges) {
        return challenges.beta.square().mul(field.element(tables.indexOf(lookupOf(run).table) + 1L));
    }

    private boolean hasNumerators(Batch batch) {
        return !batch.isFull() || batch.runs().stream().anyMatch(run -> isTable(run.index()));
    }

    private boolean isTable(int run) {
        return run >= lookups.size();
    }

    private Lookup lookupOf(int run) {
        if (!isTable(run)) {
            return lookups.get(run);
        }
        Table table = tables.get(run - lookups.size());
        return new Lookup(table, table.outputs().shape());
    }

    private static long padding(Shape shape) {
        return (1L << shape.variables()) - shape.size();
    }
}
