package io.fieldforge.hash;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Bn254;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.compute.FieldVector;
import io.fieldforge.internal.arithmetic.field.Permutation;
import io.fieldforge.internal.compiler.ir.formula.Rounds;
import java.math.BigInteger;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * circomlib's Poseidon hash, on BN254's scalar field. Thread-safe.
 *
 * {@snippet :
 * FieldElement hash = Poseidon.of(2).hash(List.of(Bn254.FR.element(1), Bn254.FR.element(2)));
 * }
 */
public final class Poseidon {
    /** The most elements that one hash takes. */
    static final int MAX_INPUTS = 16;

    private static final int FULL_ROUNDS = 8;
    private static final int DEGREE = 5;

    /** circomlib's choice for each number of inputs. */
    private static final int[] PARTIAL_ROUNDS = {56, 57, 56, 60, 60, 63, 64, 63, 60, 66, 60, 65, 70, 60, 64, 68};

    private static final List<Poseidon> ALL =
            IntStream.rangeClosed(1, MAX_INPUTS).mapToObj(Poseidon::new).toList();

    private final Sponge sponge;
    private final Permutation.Mode mode;

    private Poseidon(int inputs) {
        sponge = new Sponge(Bn254.FR, () -> rounds(inputs + 1, PARTIAL_ROUNDS[inputs - 1]));
        mode = new Permutation.Mode(1, inputs, 1);
    }

    /**
     * Returns the hash of that many elements.
     *
     * @param inputs from 1 to {@value #MAX_INPUTS}
     * @throws InvalidInputException if the number is outside that range
     */
    public static Poseidon of(int inputs) {
        if (inputs < 1 || inputs > MAX_INPUTS) {
            throw new InvalidInputException("Poseidon takes 1 to " + MAX_INPUTS + " inputs, not " + inputs);
        }
        return ALL.get(inputs - 1);
    }

    /**
     * Returns one hash, on the host.
     *
     * @param inputs as many elements as this instance takes
     * @throws InvalidInputException if there are more or fewer, or they are in another field
     */
    public FieldElement hash(List<FieldElement> inputs) {
        return sponge.absorbOne(mode, inputs).getFirst();
    }

    /**
     * Returns the hash of each row, on the device.
     *
     * @param rows the inputs of one hash after another
     * @throws InvalidInputException if they are in another field, or not a whole number of rows
     */
    public FieldVector hashRows(FieldVector rows) {
        return sponge.absorbRows(mode, rows);
    }

    SpongeHash.Use use() {
        return new SpongeHash.Use(sponge, mode);
    }

    /** The matrix is Cauchy's, 1/(xᵢ + yⱼ), on the integers that follow the round constants. */
    private static Rounds rounds(int width, int partialRounds) {
        Grain grain = new Grain(Bn254.FR, width, FULL_ROUNDS, partialRounds);
        List<BigInteger> constants = grain.elements((FULL_ROUNDS + partialRounds) * width);
        List<BigInteger> xs = Stream.generate(grain::integer).limit(width).toList();
        List<BigInteger> ys = Stream.generate(grain::integer).limit(width).toList();
        List<List<BigInteger>> matrix = xs.stream()
                .map(x -> ys.stream()
                        .map(y -> x.add(y).modInverse(Bn254.FR.modulus()))
                        .toList())
                .toList();
        return new PoseidonRounds(Bn254.FR, width, DEGREE).poseidon(FULL_ROUNDS, constants, matrix);
    }
}
