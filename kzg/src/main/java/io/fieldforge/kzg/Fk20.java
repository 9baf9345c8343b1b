package io.fieldforge.kzg;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Curve;
import io.fieldforge.algebra.Domain;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.Field;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.compute.Bases;
import io.fieldforge.compute.Engine;
import io.fieldforge.compute.FieldVector;
import io.fieldforge.compute.IndexVector;
import io.fieldforge.compute.PointVector;
import io.fieldforge.compute.Scope;
import io.fieldforge.spi.EngineServices;
import java.lang.foreign.MemorySegment;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.LongStream;

/**
 * All coset proofs of a polynomial at once, by Feist and Khovratovich's method. For n coefficients and cosets of L
 * points there are 2n/L proofs, and proof i opens the roots of X^L − wⁱ, where w has order 2n/L. Thread-safe.
 *
 * <p>Proof i is Σ hₘ₊₁·w^(i·m), where hₘ commits to the polynomial's terms from X^(m·L) up, shifted down. The h are a
 * sum of L Toeplitz products, so their transform is one MSM of L terms for each frequency, on bases that depend on the
 * setup alone. Transforming back, dropping the upper half and transforming again is one cyclic convolution. All of its taps
 * at even distances are zero but the first, so it falls into two of half the length.
 *
 * {@snippet :
 * try (Fk20 prover = new Fk20(engine, Setup.mainnet(), 64, 8)) {
 *     PointVector sixteenProofs = prover.prove(scope.random(Bls12381.FR, 64, 1));
 * }
 * }
 */
public final class Fk20 implements AutoCloseable {
    /** Below this many points, the setup's transform is faster to redo than worth a file. */
    private static final int MIN_CACHED_POINTS = 1024;

    private final int length;
    private final int cosetSize;
    private final Domain frequencies;
    private final Domain halfOfFrequencies;
    private final Bases bases;

    /**
     * Prepares proofs with the scalar field's default root, and no precomputed multiples.
     *
     * @param length n, the number of coefficients of a polynomial, a power of two
     * @param cosetSize L, a power of two from 1 to n
     * @throws InvalidInputException if the sizes are not powers of two that the setup allows
     */
    public Fk20(Engine engine, Setup setup, int length, int cosetSize) {
        this(engine, setup, length, cosetSize, setup.pairing().scalarField().generator(), 0);
    }

    /**
     * Transforms the setup, or takes that from the engine's disk cache.
     *
     * @param length n, a power of two
     * @param cosetSize L, a power of two from 1 to n
     * @param generator g, a non-residue, which gives w = g^((r−1)/(2n/L))
     * @param tableBytes the most device memory for precomputed multiples
     * @throws InvalidInputException if the sizes are not powers of two that the setup allows
     */
    public Fk20(Engine engine, Setup setup, int length, int cosetSize, FieldElement generator, long tableBytes) {
        if (length < 1
                || Integer.bitCount(length) != 1
                || cosetSize < 1
                || Integer.bitCount(cosetSize) != 1
                || cosetSize > length) {
            throw new InvalidInputException(
                    "the number of coefficients and the coset size must be powers of two, and the coset no larger; got "
                            + length + " and " + cosetSize);
        }
        prepare(engine, setup.pairing().g1());
        this.length = length;
        this.cosetSize = cosetSize;
        this.frequencies = Domain.of(setup.pairing().scalarField().withGenerator(generator), 2L * length / cosetSize);
        this.halfOfFrequencies = Domain.of(frequencies.field(), length / cosetSize);
        try (Scope scope = engine.scope();
                Bases plain = transformedSetup(scope, setup).toBases()) {
            this.bases = length < MIN_CACHED_POINTS
                    ? plain.precomputed(tableBytes, cosetSize)
                    : EngineServices.of(engine).precomputedAndCached(plain, tableBytes, cosetSize);
        }
    }

    static void prepare(Engine engine, Curve curve) {
        engine.prepare(curve.scalarField());
        engine.prepareMsm(curve);
        engine.preparePointFft(curve);
    }

    /** Returns the number of proofs of one polynomial: 2n/L. */
    public int proofCount() {
        return (int) frequencies.size();
    }

    /**
     * Returns the coset that proof {@code index} opens, for {@link KzgScheme#verifyCoset}.
     *
     * @param index the index of the proof, from 0
     */
    public Domain coset(int index) {
        FieldElement root = Domain.of(frequencies.field(), 2L * length).root();
        return Domain.of(frequencies.field(), cosetSize).coset(root.pow(Objects.checkIndex(index, proofCount())));
    }

    /**
     * Returns the proofs of each row of n coefficients, in natural order, one row after another.
     *
     * @param coefficients rows of n coefficients, lowest first
     * @throws InvalidInputException if the coefficients are not a whole number of rows
     */
    public PointVector prove(FieldVector coefficients) {
        if (coefficients.length() % length != 0) {
            throw new InvalidInputException(
                    coefficients.length() + " coefficients are not a whole number of polynomials of " + length);
        }
        Scope scope = coefficients.scope();
        long size = frequencies.size();
        long half = size / 2;
        Field field = frequencies.field();
        return scope.tidy(() -> {
            // The tap at distance zero is 1/2. It goes to the scalars, where it is cheap.
            FieldVector scalars = scope.tidy(() -> coefficients
                    .transpose(half, cosetSize)
                    .mulInPlace(field.element(2).inverse())
                    .columns(half, 0, size)
                    .nttInPlace(frequencies)
                    .transpose(cosetSize, size));
            PointVector sums = bases.msmBatch(scalars, cosetSize);
            FieldVector oddTaps = scope.powers(field.element(half).inverse(), frequencies.root(), half)
                    .nttInPlace(halfOfFrequencies);
            // A row becomes two: the sums before those of even index, and the sums before those of odd index.
            IndexVector predecessors = scope.indices(LongStream.range(0, sums.length())
                    .map(i -> (i & -size) + ((2 * i - 1 + i % size / half) & (size - 1)))
                    .toArray());
            return sums.add(sums.gather(predecessors).convolve(oddTaps).transpose(2, half));
        });
    }

    /** Frees the tables. */
    @Override
    public void close() {
        bases.close();
    }

    private PointVector transformedSetup(Scope scope, Setup setup) {
        long size = frequencies.size();
        if (length > setup.g1Count()) {
            throw new InvalidInputException(
                    "the polynomial has " + length + " coefficients, and the setup allows " + setup.g1Count());
        }
        // Row o holds the powers o, o + L, ..., padded and reversed, so that convolving with it is the Toeplitz
        // product.
        // Reversing also turns the order of the rows, which the last step turns back.
        Supplier<PointVector> transform = () -> setup.g1Powers(scope, length - cosetSize)
                .pad(2L * length)
                .transpose(size, cosetSize)
                .reverse()
                .fft(frequencies)
                .transpose(cosetSize, size)
                .gather(scope.indices(LongStream.range(0, 2L * length)
                        .map(i -> i ^ (cosetSize - 1))
                        .toArray()));
        if (length < MIN_CACHED_POINTS) {
            return transform.get();
        }
        String key = "fk20 v1 %s %s %s %s".formatted(setup.identity(), length, cosetSize, frequencies.root());
        byte[] bytes = EngineServices.of(scope.engine())
                .cached(key, () -> transform.get().toBytes(Encoding.MONTGOMERY));
        return scope.uncheckedPoints(setup.pairing().g1(), MemorySegment.ofArray(bytes), Encoding.MONTGOMERY);
    }
}
