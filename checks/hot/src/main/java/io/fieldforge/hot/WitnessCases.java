package io.fieldforge.hot;

import io.fieldforge.algebra.Bn254;
import io.fieldforge.checks.cases.Case;
import io.fieldforge.witness.WitnessCalculator;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** Witnesses of a small circuit, which npm's circom2 compiles, against its equations in {@link BigInteger}. */
final class WitnessCases {
    private static final BigInteger P = Bn254.FR.modulus();
    private static final String CIRCUIT = """
            pragma circom 2.2.0;
            template Mix() {
                signal input a, b;
                signal output product, quotient, bits;
                product <== a * b + 3;
                quotient <-- b != 0 ? a / b : 0;
                bits <-- (a >> 7) & b;
            }
            component main = Mix();
            """;

    private final WitnessCalculator calculator;

    WitnessCases() {
        try {
            calculator = WitnessCalculator.of(compile(Files.createTempDirectory("fieldforge-hot")));
        } catch (IOException e) {
            throw new UncheckedIOException("the workload 'witnesses' needs circom2 on the PATH", e);
        }
    }

    void next(Case one) {
        List<BigInteger> inputs = one.integers(Bn254.FR, 2);
        BigInteger a = inputs.getFirst();
        BigInteger b = inputs.getLast();
        one.expect(
                "witness",
                List.of(
                        BigInteger.ONE,
                        a.multiply(b).add(BigInteger.valueOf(3)).mod(P),
                        b.signum() == 0 ? b : a.multiply(b.modInverse(P)).mod(P),
                        a.shiftRight(7).and(b),
                        a,
                        b),
                calculator
                        .calculate("{\"a\": %s, \"b\": \"0x%s\"}".formatted(a, b.toString(16)))
                        .toVector(one.scope()));
    }

    private static byte[] compile(Path folder) throws IOException {
        try {
            Files.writeString(folder.resolve("mix.circom"), CIRCUIT);
            new ProcessBuilder("circom2", "mix.circom", "--wasm", "--O0")
                    .directory(folder.toFile())
                    .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                    .redirectError(ProcessBuilder.Redirect.INHERIT)
                    .start()
                    .onExit()
                    .join();
            return Files.readAllBytes(folder.resolve("mix_js/mix.wasm"));
        } finally {
            try (Stream<Path> files = Files.walk(folder)) {
                for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                    Files.delete(file);
                }
            }
        }
    }
}
