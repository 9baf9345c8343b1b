package io.fieldforge.witness;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.fieldforge.InvalidInputException;
import io.fieldforge.circom.Wtns;
import io.fieldforge.spi.DiskCache;
import io.fieldforge.testing.Circom;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Holds a circuit's program against its plain module, input by input. */
final class Differential {
    static final long NO_LIMIT = WitnessCalculator.MAX_MEMORY_BYTES;

    final Circuit circuit;

    /** The inputs that had a witness, and those of them for which the module had to run. */
    int witnesses;

    int leftToModule;

    Differential(Path wasm) throws IOException {
        circuit = new Circuit(Files.readAllBytes(wasm), new DiskCache(wasm.resolveSibling("cache")));
    }

    static Differential of(Path folder, String compiler, String source) throws IOException {
        return new Differential(Circom.compile(folder, compiler, source, "bn128"));
    }

    /** Values on both sides of each boundary that the module or the tape has. */
    static List<BigInteger> edges(BigInteger p) {
        return Stream.concat(
                        IntStream.of(0, 1, 2, 5, 30, 31, 32, 62, 63, 64, 127, 128, p.bitLength() - 1)
                                .mapToObj(BigInteger.ONE::shiftLeft),
                        Stream.of(p.shiftRight(1), BigInteger.valueOf(p.bitLength()), p.divide(BigInteger.valueOf(7))))
                .flatMap(value -> Stream.of(value, value.subtract(BigInteger.ONE), value.negate(), value.not()))
                .map(value -> value.mod(p))
                .distinct()
                .toList();
    }

    static List<BigInteger> numbers(long... values) {
        return LongStream.of(values).mapToObj(BigInteger::valueOf).toList();
    }

    BigInteger modulus() {
        return circuit.program().orElseThrow().tape().modulus();
    }

    /** Returns whether the input has a witness. If the circuit is specialised, its program must give that witness and log, or none. */
    boolean check(List<BigInteger> inputs) {
        List<String> expectedLog = new ArrayList<>();
        List<String> log = new ArrayList<>();
        Wtns expected;
        try {
            expected = circuit.onModule(inputs, NO_LIMIT, expectedLog::add);
        } catch (InvalidInputException e) {
            assertEquals(
                    e.getMessage(),
                    assertThrows(
                                    InvalidInputException.class,
                                    () -> circuit.calculate(inputs, NO_LIMIT, log::add),
                                    inputs::toString)
                            .getMessage());
            assertEquals(expectedLog, log);
            return false;
        }
        long mismatch = circuit.calculate(inputs, NO_LIMIT, log::add).bytes().mismatch(expected.bytes());
        assertEquals(-1, mismatch, () -> "the bytes of the witness of " + inputs);
        assertEquals(expectedLog, log, inputs::toString);
        witnesses++;
        leftToModule += circuit.onProgram(inputs, NO_LIMIT, _ -> {}).isEmpty() ? 1 : 0;
        return true;
    }

    /** A third of the values are edges, a third are small, and the rest are any. */
    void checkRandom(int count, BigInteger p) {
        Random random = new Random(1);
        List<BigInteger> edges = edges(p);
        for (int i = 0; i < count; i++) {
            check(Stream.generate(() -> switch (random.nextInt(3)) {
                        case 0 -> edges.get(random.nextInt(edges.size()));
                        case 1 -> BigInteger.valueOf(random.nextInt(8));
                        default -> new BigInteger(p.bitLength(), random).mod(p);
                    })
                    .limit(circuit.table(NO_LIMIT).count())
                    .toList());
        }
    }

    void assertProgramServedAll() {
        assertTrue(witnesses > 0);
        assertEquals(0, leftToModule, "witnesses that were left to the module, of " + witnesses);
    }

    int regions() {
        return circuit.program().orElseThrow().tape().regions().size();
    }
}
