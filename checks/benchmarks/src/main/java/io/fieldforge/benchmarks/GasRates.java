package io.fieldforge.benchmarks;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Bls12381;
import io.fieldforge.algebra.Bn254;
import io.fieldforge.algebra.Curve;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.P256;
import io.fieldforge.algebra.Pairing;
import io.fieldforge.algebra.Point;
import io.fieldforge.algebra.Secp256k1;
import io.fieldforge.checks.cases.Integers;
import io.fieldforge.compute.Engine;
import io.fieldforge.compute.Scope;
import io.fieldforge.ethereum.Precompiles;
import io.fieldforge.kzg.EthereumKzg;
import io.fieldforge.kzg.ProofAndY;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * The gas that each precompile earns in a second, on a usual input, and on the slowest of many unusual ones. Those have the fewest and the most
 * terms, equal and opposite points, scalars with the most digits, and an error in the last place. Prices are those of the Osaka fork.
 */
public final class GasRates {
    private static final int WORD = 32;
    private static final List<Integer> TERMS = List.of(1, 2, 3, 4, 128, 1000);

    /** EIP-2537's discounts in thousandths, for those numbers of terms. */
    private static final List<Integer> G1_DISCOUNTS = List.of(1000, 949, 848, 797, 519, 519);

    private static final List<Integer> G2_DISCOUNTS = List.of(1000, 1000, 923, 884, 524, 524);

    private final Random random = new Random(1);
    private final Map<Integer, List<Call>> calls = new TreeMap<>();

    private record Call(String name, long gas, Supplier<?> run) {}

    private GasRates() {}

    /** Prints a table in Markdown. The first input of each address is the usual one. */
    public static void main(String[] arguments) {
        GasRates rates = new GasRates();
        rates.addSignatures();
        rates.addBn254();
        rates.addBls12381();
        // The first round is for the JIT.
        rates.calls.values().forEach(calls -> calls.forEach(GasRates::rate));
        rates.calls.forEach((address, calls) -> {
            Map<Call, Double> each = calls.stream().collect(Collectors.toMap(call -> call, GasRates::rate));
            Map.Entry<Call, Double> worst = Collections.min(each.entrySet(), Map.Entry.comparingByValue());
            System.out.printf(
                    Locale.ROOT,
                    "| 0x%02x | %.0f | %.0f | %s |%n",
                    address,
                    each.get(calls.getFirst()),
                    worst.getValue(),
                    worst.getKey().name);
        });
    }

    /** Any r that is an x gives ECRECOVER all of its work, and any r and s do for P256VERIFY. */
    private void addSignatures() {
        for (byte[] s : scalars(Secp256k1.CURVE).values()) {
            add(
                    0x01,
                    "a valid signature",
                    3000,
                    word(),
                    integer(27),
                    point(Secp256k1.CURVE).x().toBytes(Encoding.BIG_ENDIAN),
                    s);
            add(
                    0x100,
                    "a wrong signature",
                    6900,
                    word(),
                    word(),
                    s,
                    point(P256.CURVE).toBytes(Encoding.BIG_ENDIAN));
        }
        try (Engine engine = Engine.open("cpu");
                EthereumKzg kzg = EthereumKzg.mainnet(engine);
                Scope scope = engine.scope()) {
            byte[] blob = scope.random(Bls12381.FR, EthereumKzg.FIELD_ELEMENTS_PER_BLOB, 1)
                    .toBytes(Encoding.BIG_ENDIAN);
            byte[] commitment = kzg.blobToKzgCommitment(blob);
            byte[] z = Bls12381.FR.random(random).toBytes(Encoding.BIG_ENDIAN);
            ProofAndY opening = kzg.computeKzgProof(blob, z);
            add(
                    0x0a,
                    "a valid proof",
                    50_000,
                    EthereumKzg.kzgToVersionedHash(commitment),
                    z,
                    opening.getY(),
                    commitment,
                    opening.getProof());
            add(
                    0x0a,
                    "a wrong proof",
                    50_000,
                    EthereumKzg.kzgToVersionedHash(commitment),
                    z,
                    z,
                    commitment,
                    opening.getProof());
        }
    }

    private void addBn254() {
        addSums(0x06, 150, Bn254.G1, Encoding.EVM);
        scalars(Bn254.G1)
                .forEach((name, scalar) -> add(0x07, name, 6000, point(Bn254.G1).toBytes(Encoding.EVM), scalar));
        addPairings(0x08, 45_000, 34_000, Bn254.PAIRING, Encoding.EVM);
    }

    private void addBls12381() {
        addSums(0x0b, 375, Bls12381.G1, Encoding.EIP_2537);
        addSums(0x0d, 600, Bls12381.G2, Encoding.EIP_2537);
        addProducts(0x0c, 12_000, G1_DISCOUNTS, Bls12381.G1);
        addProducts(0x0e, 22_500, G2_DISCOUNTS, Bls12381.G2);
        addPairings(0x0f, 37_700, 32_600, Bls12381.PAIRING, Encoding.EIP_2537);
        for (long factor : List.of(1, 0)) {
            String name = factor == 0 ? "zero" : "a random element";
            add(
                    0x10,
                    name,
                    5500,
                    Bls12381.FP.random(random).mul(Bls12381.FP.element(factor)).toBytes(Encoding.EIP_2537));
            add(
                    0x11,
                    name,
                    23_800,
                    Bls12381.FP2
                            .random(random)
                            .mul(Bls12381.FP2.element(factor))
                            .toBytes(Encoding.EIP_2537));
        }
    }

    private void addSums(int address, long gas, Curve curve, Encoding encoding) {
        Point p = point(curve);
        add(address, "two points", gas, p.toBytes(encoding), point(curve).toBytes(encoding));
        add(address, "equal points", gas, p.toBytes(encoding), p.toBytes(encoding));
        add(address, "opposite points", gas, p.toBytes(encoding), p.neg().toBytes(encoding));
        add(address, "a point off the curve", gas, p.toBytes(encoding), spoilt(p.toBytes(encoding)));
    }

    private void addProducts(int address, long gas, List<Integer> discounts, Curve curve) {
        for (int i = 0; i < TERMS.size(); i++) {
            int terms = TERMS.get(i);
            long price = terms * gas * discounts.get(i) / 1000;
            add(
                    address,
                    terms + " terms",
                    price,
                    repeated(terms, () -> joined(point(curve).toBytes(Encoding.EIP_2537), word())));
            byte[] same = point(curve).toBytes(Encoding.EIP_2537);
            scalars(curve)
                    .forEach((name, scalar) -> add(
                            address,
                            terms + " equal terms, with " + name,
                            price,
                            repeated(terms, () -> joined(same, scalar))));
        }
    }

    private void addPairings(int address, long base, long each, Pairing pairing, Encoding encoding) {
        for (int pairs : List.of(2, 1, 3, 5, 9, 128)) {
            byte[] input = repeated(
                    pairs,
                    () -> joined(
                            point(pairing.g1()).toBytes(encoding),
                            point(pairing.g2()).toBytes(encoding)));
            add(address, pairs + " pairs", base + each * pairs, input);
            add(address, pairs + " pairs, the last off its curve", base + each * pairs, spoilt(input));
        }
    }

    /** No scalar has more than one digit in five bits, where a random one has one in six. */
    private Map<String, byte[]> scalars(Curve curve) {
        Map<String, byte[]> scalars = new LinkedHashMap<>();
        scalars.put("a random scalar", word());
        scalars.put("the scalar 2^256 - 1", integer(-1));
        scalars.put("the scalar r - 2", curve.scalarField().element(-2).toBytes(Encoding.BIG_ENDIAN));
        scalars.put(
                "a digit in every window",
                curve.scalarField()
                        .reduce(new BigInteger("01111".repeat(50), 2))
                        .toBytes(Encoding.BIG_ENDIAN));
        return scalars;
    }

    /** Every run must give what the first gave, an error included. */
    private void add(int address, String name, long gas, byte[]... parts) {
        byte[] input = joined(parts);
        Supplier<Object> outcome = () -> {
            try {
                return ByteBuffer.wrap(Precompiles.run(address, input));
            } catch (InvalidInputException e) {
                return e.reason();
            }
        };
        Object first = outcome.get();
        if (first instanceof String != name.matches(".*(off .* curve|wrong proof)")) {
            throw new IllegalStateException(name + " gave " + first);
        }
        calls.computeIfAbsent(address, _ -> new ArrayList<>())
                .add(new Call(
                        name,
                        gas,
                        () -> Optional.of(outcome.get()).filter(first::equals).orElseThrow()));
    }

    /** Millions of gas in a second, by the median call. */
    private static double rate(Call call) {
        LongStream.Builder nanos = LongStream.builder();
        for (long end = System.nanoTime() + Duration.ofMillis(150).toNanos(), now = 0; now < end; ) {
            long start = System.nanoTime();
            Objects.requireNonNull(call.run.get());
            now = System.nanoTime();
            nanos.add(now - start);
        }
        long[] sorted = nanos.build().sorted().toArray();
        return 1e3 * (double) call.gas / (double) sorted[sorted.length / 2];
    }

    private Point point(Curve curve) {
        return curve.generator().mul(curve.scalarField().random(random));
    }

    private byte[] word() {
        byte[] word = new byte[WORD];
        random.nextBytes(word);
        return word;
    }

    private static byte[] integer(int value) {
        byte[] word = new byte[WORD];
        Arrays.fill(word, (byte) (value >> Byte.SIZE));
        word[WORD - 1] = (byte) value;
        return word;
    }

    private static byte[] spoilt(byte[] bytes) {
        byte[] other = bytes.clone();
        other[other.length - 1] ^= 1;
        return other;
    }

    private static byte[] repeated(int count, Supplier<byte[]> part) {
        return joined(Stream.generate(part).limit(count).toArray(byte[][]::new));
    }

    private static byte[] joined(byte[]... parts) {
        return Integers.join(Stream.of(parts));
    }
}
