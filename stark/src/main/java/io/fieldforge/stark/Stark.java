package io.fieldforge.stark;

import io.fieldforge.DeviceException;
import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Domain;
import io.fieldforge.algebra.Field;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.algebra.SmallFields;
import io.fieldforge.compute.FieldVector;
import io.fieldforge.compute.Scope;
import io.fieldforge.hash.Challenger;
import io.fieldforge.hash.Digest;
import io.fieldforge.hash.Matrix;
import io.fieldforge.hash.Poseidon2;
import java.io.IOException;
import java.io.InputStream;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The prover and the verifier of one {@link Air}, as Plonky3's uni-stark has them: on BabyBear or KoalaBear, with Poseidon2 of width
 * 16 and challenges in the extension of degree 4. Proofs are not zero-knowledge. Thread-safe.
 *
 * {@snippet :
 * Air air = Air.of(SmallFields.BABY_BEAR, List.of("a"), List.of(), List.of(Expression.parse("a * (a - 1)")));
 * Stark stark = Stark.of(air);
 * StarkProof proof = stark.prove(Matrix.ofColumns(scope.vector(air.field(), 0, 1, 1, 0), 1), List.of());
 * boolean valid = stark.verify(proof, List.of());
 * }
 */
public final class Stark {
    private final Air air;
    private final Fri fri;
    private final Constraints constraints;

    private Stark(Air air, Fri fri) {
        this.air = air;
        this.fri = fri;
        this.constraints = new Constraints(air);
    }

    /**
     * Returns the proof system with {@link FriParameters#DEFAULT}.
     *
     * @throws InvalidInputException if its field is neither BabyBear nor KoalaBear
     */
    public static Stark of(Air air) {
        return of(air, FriParameters.DEFAULT);
    }

    /**
     * Returns the proof system with the caller's parameters.
     *
     * @throws InvalidInputException if its field is neither BabyBear nor KoalaBear
     */
    public static Stark of(Air air, FriParameters parameters) {
        Field extension = Stream.of(SmallFields.BABY_BEAR_4, SmallFields.KOALA_BEAR_4)
                .filter(field -> field.primeField().equals(air.field()))
                .findFirst()
                .orElseThrow(
                        () -> new InvalidInputException("a STARK is over babybear or koalabear, not " + air.field()));
        return new Stark(air, Fri.of(Poseidon2.of(air.field(), 16), extension, parameters));
    }

    /** Returns {@link #conjecturedSecurityBits(long)} for the AIR's rows, or else for the most that a prover could choose. */
    public int conjecturedSecurityBits() {
        return conjecturedSecurityBits(air.rows().orElse(1L << fri.maxLogHeight()));
    }

    /**
     * Returns the conjectured security of the weakest round, which falls as the trace grows. What is proven is about half of it.
     *
     * @param rows the height of the trace
     * @throws InvalidInputException if the parameters do not take that height
     */
    public int conjecturedSecurityBits(long rows) {
        fri.requireHeight(rows);
        return Soundness.of(fri, Long.numberOfTrailingZeros(rows))
                .ofStark(air, fri.extension().degree());
    }

    /**
     * Proves that a trace satisfies the constraints. All work on it runs in its scope, and leaves nothing there.
     *
     * @param trace a column for each of the AIR's
     * @param publicValues a value for each of the AIR's
     * @throws InvalidInputException with the first row and constraint that fail, or if the trace or the values do not fit the AIR
     */
    public StarkProof prove(Matrix trace, List<FieldElement> publicValues) {
        Map<String, FieldElement> named = air.named(publicValues);
        if (!trace.field().equals(air.field())
                || trace.shape().width() != air.columns().size()) {
            throw new InvalidInputException("the AIR has %s columns over %s, and the trace %s over %s"
                    .formatted(air.columns().size(), air.field(), trace.shape().width(), trace.field()));
        }
        long height = trace.shape().height();
        fri.requireHeight(height);
        if (air.rows().orElse(height) != height) {
            throw new InvalidInputException("the AIR has " + air.rows().getAsLong() + " rows, and the trace " + height);
        }
        if (height == 1 && !air.fitsOneRow()) {
            throw new InvalidInputException(
                    "a constraint has is_transition as a factor too often for a trace of one row");
        }
        try (FieldVector columns = trace.columns()) {
            return columns.scope()
                    .tidyAll(() ->
                            prove(columns, Domain.of(fri.field(), trace.shape().height()), publicValues, named));
        }
    }

    /**
     * Returns whether a proof is valid. It runs on the host, and needs no engine.
     * Unless the AIR {@linkplain Air#withRows fixes its rows}, the prover has chosen them: {@link StarkProof#logRows} says how many.
     *
     * @param proof what the prover gave, which may be anything
     * @param publicValues a value for each of the AIR's
     * @throws InvalidInputException if the values do not fit the AIR
     */
    public boolean verify(StarkProof proof, List<FieldElement> publicValues) {
        Map<String, FieldElement> named = air.named(publicValues);
        if (!hasItsShape(proof)) {
            return false;
        }
        // The challenges are drawn as the prover drew them. FRI then vouches for the values at ζ, and those must fit
        // the constraints.
        Domain rows = Domain.of(fri.field(), 1L << proof.logRows());
        Challenger challenger = fri.challenger();
        FieldElement alpha = start(challenger, rows, proof.traceCap(), publicValues);
        Fri.observe(challenger, proof.quotientCap());
        FieldElement zeta = challenger.sample(fri.extension());
        List<List<FieldElement>> opened =
                proof.next().isEmpty() ? List.of(proof.local()) : List.of(proof.local(), proof.next());
        Fri.Evaluations trace = new Fri.Evaluations(
                new Matrix.Shape(rows.size(), air.columns().size()),
                pointsOfTrace(zeta, rows).subList(0, opened.size()),
                opened);
        List<Fri.Evaluations> chunks = proof.quotientChunks().stream()
                .map(values -> new Fri.Evaluations(
                        new Matrix.Shape(rows.size(), fri.extension().degree()), List.of(zeta), List.of(values)))
                .toList();
        return fri.verify(
                        List.of(
                                new Fri.Claim(proof.traceCap(), List.of(trace)),
                                new Fri.Claim(proof.quotientCap(), chunks)),
                        proof.opening(),
                        challenger)
                && holdsAt(zeta, rows, proof, named, alpha);
    }

    /**
     * Reads the JSON of {@link StarkProof#toJson}, or of Plonky3. It stops as soon as there is more than a proof of this AIR can hold.
     *
     * @param json the bytes, which this does not close
     * @throws InvalidInputException if they are not such a proof, or a value is past the modulus
     * @throws IOException if the stream fails
     */
    public StarkProof proofFromJson(InputStream json) throws IOException {
        return new ProofReader(fri, air).read(json);
    }

    /** FRI checks the other lengths. Plonky3 may leave the next row out where no constraint reads it. */
    private boolean hasItsShape(StarkProof proof) {
        return fri.takesHeight(proof.logRows())
                && air.rows().stream().allMatch(rows -> rows == 1L << proof.logRows())
                && proof.logRows() + Integer.numberOfTrailingZeros(air.quotientChunks())
                        <= fri.field().twoAdicity()
                && proof.quotientChunks().size() == air.quotientChunks()
                && !(proof.next().isEmpty() && air.readsNextRow())
                && fri.areDigests(proof.traceCap())
                && fri.areDigests(proof.quotientCap());
    }

    private StarkProof prove(
            FieldVector columns, Domain rows, List<FieldElement> publicValues, Map<String, FieldElement> named) {
        Scope scope = columns.scope();
        List<Domain> cosets = chunkCosets(rows);
        // 1. Commit to the trace, so that it is fixed before α combines the constraints. Broken ones then cannot
        // cancel.
        Fri.Committed trace =
                fri.commit(List.of(Matrix.ofColumns(columns, air.columns().size())), List.of(rows));
        Challenger challenger = fri.challenger();
        FieldElement alpha = start(challenger, rows, trace.cap(), publicValues);
        // 2. Commit to that combination over xⁿ − 1. It is a polynomial only if the constraints hold in every row.
        List<Matrix> chunks = cosets.stream()
                .map(coset -> scope.tidy(
                        () -> constraints.quotient(columnsOn(coset, columns, trace), coset, rows, named, alpha)))
                .map(values -> Matrix.ofRows(values, 1))
                .toList();
        Fri.Committed quotient = fri.commit(chunks, cosets);
        chunks.forEach(Matrix::close);
        Fri.observe(challenger, quotient.cap());
        FieldElement zeta = challenger.sample(fri.extension());
        // 3. Open both at the random point ζ, where different polynomials almost surely differ. FRI proves that they
        // are polynomials.
        Fri.Opened opened = fri.open(
                scope,
                List.of(
                        new Fri.Request(trace, List.of(pointsOfTrace(zeta, rows))),
                        new Fri.Request(quotient, Collections.nCopies(cosets.size(), List.of(zeta)))),
                challenger);
        List<List<FieldElement>> values =
                opened.claims().getFirst().matrices().getFirst().values();
        StarkProof proof = new StarkProof(
                rows.logSize(),
                trace.cap(),
                quotient.cap(),
                values.getFirst(),
                values.getLast(),
                opened.claims().getLast().matrices().stream()
                        .map(chunk -> chunk.values().getFirst())
                        .toList(),
                opened.proof());
        // A broken constraint shows here, for next to nothing. Only then is the trace searched for it.
        if (!holdsAt(zeta, rows, proof, named, alpha)) {
            throw constraints
                    .firstViolation(split(columns, rows.size()), rows, named)
                    .<RuntimeException>map(InvalidInputException::new)
                    .orElseGet(() -> new DeviceException(
                            "the trace satisfies its constraints, but the device's proof of that is wrong"));
        }
        return proof;
    }

    /** Observes the statement, and draws the challenge that combines the constraints. The zero is the number of preprocessed columns. */
    private FieldElement start(
            Challenger challenger, Domain rows, List<Digest> traceCap, List<FieldElement> publicValues) {
        challenger.observe(Stream.of(rows.logSize(), rows.logSize(), 0)
                .map(fri.field()::element)
                .toList());
        Fri.observe(challenger, traceCap);
        challenger.observe(publicValues);
        return challenger.sample(fri.extension());
    }

    private List<FieldElement> pointsOfTrace(FieldElement zeta, Domain rows) {
        return List.of(zeta, zeta.mul(fri.extension().lift(rows.root())));
    }

    /** The cosets of the rows that make up the quotient's domain. */
    private List<Domain> chunkCosets(Domain rows) {
        Domain whole = Domain.of(fri.field(), rows.size() * air.quotientChunks())
                .coset(fri.field().generator());
        return IntStream.range(0, air.quotientChunks())
                .mapToObj(i -> rows.coset(whole.element(i)))
                .toList();
    }

    /** Each run of n rows of the extension is one coset, in bit-reversed order. A coset that it lacks takes a transform. */
    private IntFunction<FieldVector> columnsOn(Domain coset, FieldVector columns, Fri.Committed trace) {
        Matrix extended = trace.extended().getFirst();
        long n = coset.size();
        Domain all = Domain.of(fri.field(), extended.shape().height())
                .coset(fri.field().generator());
        for (long run = 0; run < all.size() / n; run++) {
            if (all.element(Long.reverse(run * n) >>> (Long.SIZE - all.logSize()))
                    .equals(coset.shift())) {
                long first = run * n;
                IntFunction<FieldVector> reversed = split(extended.columns(), all.size());
                Map<Integer, FieldVector> made = new HashMap<>();
                return column -> made.computeIfAbsent(
                        column,
                        _ -> reversed.apply(column).slice(first, first + n).bitReverse());
            }
        }
        return split(columns.inverseNtt(Domain.of(fri.field(), n)).nttInPlace(coset), n);
    }

    private static IntFunction<FieldVector> split(FieldVector columns, long height) {
        return column -> columns.slice(column * height, (column + 1) * height);
    }

    /** Whether the constraints at ζ are the quotient times ζⁿ − 1. Chunk i is weighted by the polynomial in xⁿ that is 1 on its coset alone. */
    private boolean holdsAt(
            FieldElement zeta, Domain rows, StarkProof proof, Map<String, FieldElement> named, FieldElement alpha) {
        Field extension = fri.extension();
        FieldElement vanishing = Selector.vanishing(zeta, rows);
        if (vanishing.isZero()) {
            return false;
        }
        FieldElement u = extension.fromCoefficients(IntStream.range(0, extension.degree())
                .mapToObj(k -> fri.field().element(k == 1 ? 1 : 0))
                .toList());
        List<FieldElement> labels = chunkCosets(rows).stream()
                .map(coset -> extension.lift(Selector.vanishing(coset.shift(), rows)))
                .toList();
        FieldElement quotient = extension.zero();
        for (int i = 0; i < labels.size(); i++) {
            FieldElement term = Combination.of(proof.quotientChunks().get(i), u);
            for (FieldElement other : labels) {
                term = other.equals(labels.get(i))
                        ? term
                        : term.mul(vanishing.sub(other)).div(labels.get(i).sub(other));
            }
            quotient = quotient.add(term);
        }
        return constraints
                .at(zeta, rows, proof.local(), proof.next(), named, alpha)
                .equals(quotient.mul(vanishing));
    }
}
