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

/** Witnesses of a small circuit, which npm's circom2 compiles, against its equations in {@link BigInteger}. All but the first run on its tape. */
final class WitnessCases {
    private static final BigInteger P = Bn254.FR.modulus();
    private static final String CIRCUIT = """
            pragma circom 2.2.0;
            function digits(x) { var n = 0; while (x > 0) { x = x >> 40; n++; } return n; }
            template Mix() {
                signal input a, b;
                signal output product, quotient, bits, inverse, limbs, chosen, length;
                product <== a * b + 3;
                quotient <-- b != 0 ? a / b : 0;
                bits <-- (a >> 7) & b;
                inverse <-- 1 / (a - b);
                limbs <-- (a % 2**120) * (b >> 130) - (a & 255) * (b & 255);
                var table[4] = [a, b, 5, a < b];
                chosen <-- table[b & 3];
                length <-- digits(a >> 1);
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
                        a.multiply(inverse(b)).mod(P),
                        a.shiftRight(7).and(b),
                        inverse(a.subtract(b)),
                        lowest(a, 120)
                                .multiply(b.shiftRight(130))
                                .subtract(lowest(a, 8).multiply(lowest(b, 8)))
                                .mod(P),
                        List.of(
                                        a,
                                        b,
                                        BigInteger.valueOf(5),
                                        BigInteger.valueOf(signed(a).compareTo(signed(b)) < 0 ? 1 : 0))
                                .get(b.intValue() & 3),
                        BigInteger.valueOf(Math.ceilDiv(a.shiftRight(1).bitLength(), 40)),
                        a,
                        b),
                calculator
                        .calculate("{\"a\": %s, \"b\": \"0x%s\"}".formatted(a, b.toString(16)))
                        .toVector(one.scope()));
    }

    private static BigInteger inverse(BigInteger value) {
        return value.signum() == 0 ? value : value.modInverse(P);
    }

    private static BigInteger lowest(BigInteger value, int bits) {
        return value.mod(BigInteger.ONE.shiftLeft(bits));
    }

    private static BigInteger signed(BigInteger value) {
        return value.compareTo(P.shiftRight(1)) > 0 ? value.subtract(P) : value;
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
