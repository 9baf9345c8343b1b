package io.fieldforge.ethereum;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Bls12381;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.Pairing;
import io.fieldforge.algebra.Point;
import io.fieldforge.compute.Engine;
import io.fieldforge.compute.PointVector;
import io.fieldforge.compute.Scope;
import io.fieldforge.spi.EngineServices;
import io.fieldforge.spi.Lazy;
import io.fieldforge.spi.Task;
import io.fieldforge.spi.Workers;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** The equations of some signed messages, on one device. */
record Batch(List<SignedMessage> members) {
    private static final SecureRandom RANDOM = new SecureRandom();

    /**
     * Whether Π e(rᵢ·keyᵢ, H(messageᵢ)) = e(G, Σ rᵢ·signatureᵢ). The weights rᵢ have 64 secret bits, so errors cannot be made to cancel. Members
     * with the same message share one hash and one pair.
     */
    boolean holds(Scope scope) {
        if (members.stream().anyMatch(member -> member.key().isInfinity())) {
            return false;
        }
        scope.engine().preparePointFft(Bls12381.G1);
        scope.engine().prepareMsm(Bls12381.G2);
        Lazy<long[]> weights = new Lazy<>(this::weights);
        try (Task<Optional<Point>> signatures =
                EngineServices.of(scope.engine()).traits().overlap(() -> weightedSignature(scope.engine(), weights))) {
            List<List<Integer>> groups = byMessage();
            PointVector hashes = Bls.HASH.hashAll(
                    scope,
                    groups.stream()
                            .map(group -> members.get(group.getFirst()).message())
                            .toList());
            Pairing.MillerValue signed =
                    weightedKeys(scope, groups, weights.get()).millerLoop(hashes);
            // Valid signatures all but never sum to infinity, and a device that lost its memory would find 1 = 1.
            return signatures
                    .get()
                    .filter(sum -> sum.isInfinity()
                            ? members.stream().allMatch(SignedMessage::isValid)
                            : signed.mul(Bls.againstGenerator(sum).millerLoop())
                                    .finalExponentiation()
                                    .isOne())
                    .isPresent();
        }
    }

    /** Empty if one of them is not a point of G2. */
    private Optional<Point> weightedSignature(Engine engine, Lazy<long[]> weights) {
        try (Scope scope = engine.scope()) {
            byte[] bytes = Host.joined(
                    "signature", members.stream().map(SignedMessage::signature).toList(), Bls.SIGNATURE_BYTES);
            return Optional.of(scope.points(Bls12381.G2, bytes, Encoding.ZCASH)
                    .msm(scope.unsignedVector(Bls12381.FR, weights.get())));
        } catch (InvalidInputException malformed) {
            return Optional.empty();
        }
    }

    /** Those whose own equation fails. All are tried together, so that many bad members cost no more than one does. */
    BitSet failing(Scope scope) {
        List<Optional<Point>> signatures = Workers.map(
                members.size(), i -> Bls.signature(members.get(i).signature()).filter(point -> !point.isInfinity()));
        PointVector keys = scope.points(
                Bls12381.G1,
                members.stream()
                        .flatMap(member -> Stream.of(member.key(), Bls.MINUS_GENERATOR))
                        .toList());
        PointVector second = Bls.HASH
                .hashAll(scope, members.stream().map(SignedMessage::message).toList())
                .concat(scope.points(
                        Bls12381.G2,
                        signatures.stream()
                                .map(point -> point.orElseGet(Bls12381.G2::infinity))
                                .toList()))
                .transpose(2, members.size());
        List<Pairing.Value> values = keys.pairRowsWith(second, 2);
        BitSet failing = new BitSet();
        IntStream.range(0, members.size())
                .filter(i -> signatures.get(i).isEmpty() || !values.get(i).isOne())
                .forEach(failing::set);
        return failing;
    }

    /** The host sums each group of several keys, and the device multiplies each lone one. */
    private PointVector weightedKeys(Scope scope, List<List<Integer>> groups, long[] weights) {
        Point[] keys = new Point[groups.size()];
        Workers.forRange(keys.length, Math.ceilDiv(keys.length, members.size() - keys.length + 1), (from, to) -> {
            for (int i = (int) from; i < to; i++) {
                keys[i] = groups.get(i).size() == 1
                        ? members.get(groups.get(i).getFirst()).key()
                        : weightedSum(groups.get(i), weights);
            }
        });
        long[] factors = groups.stream()
                .mapToLong(group -> group.size() == 1 ? weights[group.getFirst()] : 1)
                .toArray();
        return scope.points(Bls12381.G1, Arrays.asList(keys)).mul(scope.unsignedVector(Bls12381.FR, factors));
    }

    private Point weightedSum(List<Integer> group, long[] weights) {
        return Bls12381.G1.msm(
                group.stream().map(i -> members.get(i).key()).toList(),
                group.stream()
                        .map(i -> Bls12381.FR.element(unsigned(weights[i])))
                        .toList());
    }

    private List<List<Integer>> byMessage() {
        // Buffers compare, so messages with equal hash codes end in a tree, and not in a list.
        Map<ByteBuffer, List<Integer>> groups = LinkedHashMap.newLinkedHashMap(members.size());
        IntStream.range(0, members.size())
                .forEach(i -> groups.computeIfAbsent(
                                ByteBuffer.wrap(members.get(i).message()), _ -> new ArrayList<>(1))
                        .add(i));
        return List.copyOf(groups.values());
    }

    private long[] weights() {
        byte[] bytes = new byte[Long.BYTES * members.size()];
        RANDOM.nextBytes(bytes);
        return LongStream.of(MemorySegment.ofArray(bytes).toArray(ValueLayout.JAVA_LONG_UNALIGNED))
                .map(weight -> weight == 0 ? 1 : weight)
                .toArray();
    }

    private static BigInteger unsigned(long weight) {
        return new BigInteger(1, ByteBuffer.allocate(Long.BYTES).putLong(weight).array());
    }
}
