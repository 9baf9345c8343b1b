package io.fieldforge.hash;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Field;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.algebra.PrimeField;
import io.fieldforge.algebra.SmallFields;
import io.fieldforge.compute.FieldVector;
import io.fieldforge.internal.arithmetic.field.Permutation;
import java.math.BigInteger;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The Poseidon2 permutation. The named instances are Plonky3's defaults. Thread-safe.
 *
 * {@snippet :
 * FieldVector states = scope.random(SmallFields.BABY_BEAR, 100 * 16, 1);
 * FieldVector permuted = Poseidon2.BABY_BEAR_16.permuteRows(states);
 * }
 */
public final class Poseidon2 {
    /** The widest state. */
    static final int MAX_WIDTH = 32;

    /** The most rounds of either kind. */
    static final int MAX_ROUNDS = 256;

    /** The largest power that can be the S-box. */
    static final int MAX_DEGREE = 31;

    /** BabyBear, 16 wide, with x⁷. */
    public static final Poseidon2 BABY_BEAR_16 =
            named(SmallFields.BABY_BEAR, 7, 13, "-2 1 2 2^-1 3 4 -2^-1 -3 -4 2^-8 2^-2 2^-3 2^-27 -2^-8 -2^-4 -2^-27");

    /** BabyBear, 24 wide, with x⁷. */
    public static final Poseidon2 BABY_BEAR_24 = named(
            SmallFields.BABY_BEAR,
            7,
            21,
            "-2 1 2 2^-1 3 4 -2^-1 -3 -4 2^-8 2^-2 2^-3 2^-4 2^-7 2^-9 2^-27 -2^-8 -2^-2 -2^-3 -2^-4 -2^-5 -2^-6 -2^-7 -2^-27");

    /** KoalaBear, 16 wide, with x³. */
    public static final Poseidon2 KOALA_BEAR_16 = named(
            SmallFields.KOALA_BEAR, 3, 20, "-2 1 2 2^-1 3 4 -2^-1 -3 -4 2^-8 2^-3 2^-24 -2^-8 -2^-3 -2^-4 -2^-24");

    /** KoalaBear, 24 wide, with x³. */
    public static final Poseidon2 KOALA_BEAR_24 = named(
            SmallFields.KOALA_BEAR,
            3,
            23,
            "-2 1 2 2^-1 3 4 -2^-1 -3 -4 2^-8 2^-2 2^-3 2^-4 2^-5 2^-6 2^-24 -2^-8 -2^-3 -2^-4 -2^-5 -2^-6 -2^-7 -2^-9 -2^-24");

    /** Goldilocks, 8 wide, with x⁷. */
    public static final Poseidon2 GOLDILOCKS_8 = named(SmallFields.GOLDILOCKS, 7, 22, "-2 1 2 2^-1 3 -2^-1 -3 -4");

    /** Goldilocks, 12 wide, with x⁷. */
    public static final Poseidon2 GOLDILOCKS_12 =
            named(SmallFields.GOLDILOCKS, 7, 22, "-2 1 2 2^-1 3 4 -2^-1 -3 -4 2^-2 -2^-2 2^-3");

    /** Goldilocks, 16 wide, with x⁷. */
    public static final Poseidon2 GOLDILOCKS_16 =
            named(SmallFields.GOLDILOCKS, 7, 22, "-2 1 2 2^-1 3 4 -2^-1 -3 -4 2^-3 2^-4 2^-5 -2^-3 -2^-4 -2^-5 2^-32");

    private static final List<Poseidon2> NAMED = List.of(
            BABY_BEAR_16, BABY_BEAR_24, KOALA_BEAR_16, KOALA_BEAR_24, GOLDILOCKS_8, GOLDILOCKS_12, GOLDILOCKS_16);

    private final Parameters parameters;
    private final Supplier<List<BigInteger>> constants;
    private final Sponge sponge;

    /**
     * What defines an instance, beside its round constants. Nothing here checks that it is secure.
     *
     * @param degree the power that is the S-box
     * @param fullRounds the number of full rounds, half of which come first
     * @param diagonal what the partial rounds' matrix has on its diagonal above a matrix of ones; its length is the width
     */
    public record Parameters(
            PrimeField field, int degree, int fullRounds, int partialRounds, List<BigInteger> diagonal) {
        /**
         * Checks the parameters.
         *
         * @param field a prime field
         * @param degree a power that permutes the field
         * @param fullRounds an even number
         * @param partialRounds any number
         * @param diagonal 2 or 3 entries, or a multiple of 4
         * @throws InvalidInputException if one is not, or is past this class's limits
         */
        public Parameters {
            diagonal =
                    diagonal.stream().map(entry -> entry.mod(field.modulus())).toList();
            int width = diagonal.size();
            if (width < 2 || width > MAX_WIDTH || (width > 3 && width % 4 != 0)) {
                throw new InvalidInputException(
                        "a width is 2, 3 or a multiple of 4 up to " + MAX_WIDTH + ", not " + width);
            }
            if (degree < 3
                    || degree > MAX_DEGREE
                    || !field.modulus()
                            .subtract(BigInteger.ONE)
                            .gcd(BigInteger.valueOf(degree))
                            .equals(BigInteger.ONE)) {
                throw new InvalidInputException("the S-box's degree must be from 3 to " + MAX_DEGREE
                        + " and have no factor of p - 1, unlike " + degree);
            }
            if (fullRounds % 2 != 0
                    || Math.min(fullRounds, partialRounds) < 1
                    || Math.max(fullRounds, partialRounds) > MAX_ROUNDS) {
                throw new InvalidInputException(
                        "there are 1 to %s rounds of each kind, and an even number of full ones, not %s and %s"
                                .formatted(MAX_ROUNDS, fullRounds, partialRounds));
            }
        }

        private int constantCount() {
            return fullRounds * diagonal.size() + partialRounds;
        }
    }

    private Poseidon2(Parameters parameters, Supplier<List<BigInteger>> constants) {
        this.parameters = parameters;
        this.constants = constants;
        this.sponge = new Sponge(
                parameters.field,
                () -> new PoseidonRounds(parameters.field, parameters.diagonal.size(), parameters.degree)
                        .poseidon2(parameters.fullRounds, constants.get(), parameters.diagonal));
    }

    /**
     * Returns the named instance of a field and a width.
     *
     * @param width the elements of the state
     * @throws InvalidInputException if there is none
     */
    public static Poseidon2 of(Field field, int width) {
        return NAMED.stream()
                .filter(named -> named.field().equals(field) && named.width() == width)
                .findFirst()
                .orElseThrow(() -> new InvalidInputException(
                        "Poseidon2 has no instance for " + field + " at width " + width + "; there are "
                                + NAMED.stream()
                                        .map(named -> named.field() + " at " + named.width())
                                        .collect(Collectors.joining(", "))));
    }

    /**
     * Returns the caller's own instance, with round constants by the paper's procedure. From width 4 up, the full rounds' matrix is
     * built from Plonky3's circulant (2, 3, 1, 1).
     *
     * @param parameters the shape of the permutation
     */
    public static Poseidon2 of(Parameters parameters) {
        return new Poseidon2(
                parameters,
                () -> new Grain(
                                parameters.field,
                                parameters.diagonal.size(),
                                parameters.fullRounds,
                                parameters.partialRounds)
                        .elements(parameters.constantCount()));
    }

    /**
     * Returns this instance with other round constants.
     *
     * @param roundConstants as {@link #roundConstants} lists them
     * @throws InvalidInputException if there are more or fewer
     */
    public Poseidon2 withRoundConstants(List<BigInteger> roundConstants) {
        if (roundConstants.size() != parameters.constantCount()) {
            throw new InvalidInputException(
                    "there are " + parameters.constantCount() + " round constants, not " + roundConstants.size());
        }
        List<BigInteger> reduced = roundConstants.stream()
                .map(value -> value.mod(field().modulus()))
                .toList();
        return new Poseidon2(parameters, () -> reduced);
    }

    /** Returns the shape of the permutation. */
    public Parameters parameters() {
        return parameters;
    }

    /** Returns the constants in the order of their use: one for each element in a full round, and one in a partial round. */
    public List<BigInteger> roundConstants() {
        return List.copyOf(constants.get());
    }

    /** Returns the field of the state. */
    public PrimeField field() {
        return parameters.field;
    }

    /** Returns the number of elements in the state. */
    public int width() {
        return parameters.diagonal.size();
    }

    /**
     * Returns the permutation of one state, on the host.
     *
     * @param state as many elements as the width
     * @throws InvalidInputException if there are more or fewer, or they are in another field
     */
    public List<FieldElement> permute(List<FieldElement> state) {
        return sponge.absorbOne(whole(), state);
    }

    /**
     * Returns the permutation of each state, on the device.
     *
     * @param states one state after another
     * @throws InvalidInputException if they are in another field, or not a whole number of states
     */
    public FieldVector permuteRows(FieldVector states) {
        return sponge.absorbRows(whole(), states);
    }

    @Override
    public String toString() {
        return "Poseidon2 of width " + width() + " over " + field();
    }

    Sponge sponge() {
        return sponge;
    }

    private Permutation.Mode whole() {
        return new Permutation.Mode(0, width(), width());
    }

    /** The diagonal has integers and powers of two, with spaces between them. */
    private static Poseidon2 named(PrimeField field, int degree, int partialRounds, String diagonal) {
        List<BigInteger> entries = Stream.of(diagonal.split(" "))
                .map(entry -> entry.split("\\^", -1))
                .map(parts -> {
                    BigInteger base = new BigInteger(parts[0]);
                    BigInteger power = base.abs()
                            .modPow(parts.length > 1 ? new BigInteger(parts[1]) : BigInteger.ONE, field.modulus());
                    return base.signum() < 0 ? power.negate() : power;
                })
                .toList();
        return of(new Parameters(field, degree, 8, partialRounds, entries));
    }
}
