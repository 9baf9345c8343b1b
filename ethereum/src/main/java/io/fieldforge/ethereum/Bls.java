package io.fieldforge.ethereum;

import io.fieldforge.DeviceException;
import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Bls12381;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.PairingProduct;
import io.fieldforge.algebra.Point;
import io.fieldforge.compute.Engine;
import io.fieldforge.compute.Scope;
import io.fieldforge.hash.HashToCurve;
import io.fieldforge.spi.EngineServices;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * Verifies BLS signatures as Ethereum's consensus layer has them: on BLS12-381, with keys in G1 that come with a proof of possession. A
 * malformed key or signature gives false. There is no signing, since nothing here takes constant time. Thread-safe.
 *
 * {@snippet :
 * byte[] root = new byte[32];
 * boolean valid = Bls.verify(new byte[BlsKey.BYTES], root, new byte[Bls.SIGNATURE_BYTES]);
 * }
 */
public final class Bls {
    /** A compressed point of G2. */
    public static final int SIGNATURE_BYTES = 96;

    /** The tag with which messages are hashed to G2. */
    public static final String CIPHERSUITE = "BLS_SIG_BLS12381G2_XMD:SHA-256_SSWU_RO_POP_";

    static final HashToCurve HASH = HashToCurve.of(Bls12381.G2, CIPHERSUITE);
    static final Point MINUS_GENERATOR = Bls12381.G1.generator().neg();

    private Bls() {}

    /** Returns KeyValidate: whether {@link BlsKey#fromBytes} takes these bytes. */
    public static boolean isValidKey(byte[] publicKey) {
        return parsed(() -> BlsKey.fromBytes(publicKey)).isPresent();
    }

    /** Returns whether the key is valid, and has signed the message. */
    public static boolean verify(byte[] publicKey, byte[] message, byte[] signature) {
        return parsed(() -> BlsKey.fromBytes(publicKey))
                .filter(key -> verify(key, message, signature))
                .isPresent();
    }

    /** Returns whether the key has signed the message. */
    public static boolean verify(BlsKey key, byte[] message, byte[] signature) {
        return !key.point().isInfinity()
                && signature(signature)
                        .filter(point -> againstGenerator(point)
                                .add(key.point(), HASH.hash(message))
                                .product()
                                .isOne())
                        .isPresent();
    }

    /**
     * Returns the sum of some signatures.
     *
     * @throws InvalidInputException if there are none, or with the index of one that is not a point of G2
     */
    public static byte[] aggregate(List<byte[]> signatures) {
        if (signatures.isEmpty()) {
            throw new InvalidInputException("there are no signatures to aggregate");
        }
        return Bls12381.G2
                .sum(Host.points(Bls12381.G2, Host.joined("signature", signatures, SIGNATURE_BYTES), Encoding.ZCASH))
                .toBytes(Encoding.ZCASH);
    }

    /** Returns whether the signature is the sum of each key's on its own message. It is false for no keys, and if the lists differ in length. */
    public static boolean aggregateVerify(List<BlsKey> keys, List<byte[]> messages, byte[] signature) {
        List<Point> points = keys.stream().map(BlsKey::point).toList();
        if (points.isEmpty()
                || points.size() != messages.size()
                || points.stream().anyMatch(Point::isInfinity)) {
            return false;
        }
        return signature(signature)
                .filter(sum -> Host.run(
                                scope -> scope.points(Bls12381.G1, points).millerLoop(HASH.hashAll(scope, messages)))
                        .mul(againstGenerator(sum).millerLoop())
                        .finalExponentiation()
                        .isOne())
                .isPresent();
    }

    /** Returns whether the signature is the sum of all the keys' on one message. It is false for no keys, and for keys that cancel. */
    public static boolean fastAggregateVerify(List<BlsKey> keys, byte[] message, byte[] signature) {
        return !keys.isEmpty()
                && keys.stream().noneMatch(key -> key.point().isInfinity())
                && verify(BlsKey.aggregate(keys), message, signature);
    }

    /** Returns {@link #fastAggregateVerify}, except that no keys with the signature infinity are true, as a sync committee needs. */
    public static boolean ethFastAggregateVerify(List<BlsKey> keys, byte[] message, byte[] signature) {
        return keys.isEmpty()
                ? signature(signature).filter(Point::isInfinity).isPresent()
                : fastAggregateVerify(keys, message, signature);
    }

    /** Returns whether every member is valid, which is true for none. It runs on all cores. A wrong batch passes with probability 2⁻⁶⁴. */
    public static boolean verifyAll(List<SignedMessage> members) {
        return members.size() <= 1
                ? members.stream().allMatch(SignedMessage::isValid)
                : Host.run(new Batch(List.copyOf(members))::holds);
    }

    /**
     * Does {@link #verifyAll(List)} on a device. The host confirms a false, so a fault of the device never counts against a signature.
     *
     * @throws DeviceException if a device that was asked for by name fails; for one that "auto" chose, the host answers
     */
    public static boolean verifyAll(Engine engine, List<SignedMessage> members) {
        Batch batch = new Batch(List.copyOf(members));
        return members.isEmpty() || onDevice(engine, batch::holds, holds -> holds || !verifyAll(batch.members()));
    }

    /** Returns the indices of the members that are not valid. If {@link #verifyAll(List)} fails, each member gets a pairing check of its own. */
    public static BitSet findInvalid(List<SignedMessage> members) {
        return verifyAll(members) ? new BitSet() : Host.run(new Batch(List.copyOf(members))::failing);
    }

    /**
     * Does {@link #findInvalid(List)} on a device. The host confirms each one that is named.
     *
     * @throws DeviceException as {@link #verifyAll(Engine, List)} does
     */
    public static BitSet findInvalid(Engine engine, List<SignedMessage> members) {
        Batch batch = new Batch(List.copyOf(members));
        return members.isEmpty()
                ? new BitSet()
                : onDevice(engine, scope -> batch.holds(scope) ? new BitSet() : batch.failing(scope), named -> {
                    Batch suspects = new Batch(
                            named.stream().mapToObj(batch.members()::get).toList());
                    return named.isEmpty() || Host.run(suspects::failing).cardinality() == named.cardinality();
                });
    }

    static Optional<Point> signature(byte[] bytes) {
        return parsed(() -> Bls12381.G2.fromBytes(bytes, Encoding.ZCASH));
    }

    /** The signature's side of the equation, inverted. */
    static PairingProduct againstGenerator(Point signature) {
        return Bls12381.PAIRING.pairs().add(MINUS_GENERATOR, signature);
    }

    private static <T> T onDevice(Engine engine, Function<Scope, T> work, Predicate<T> hostAgrees) {
        Supplier<T> confirmed = () -> {
            try (Scope scope = engine.scope()) {
                T result = work.apply(scope);
                if (!engine.device().equals(Host.ENGINE.device()) && !hostAgrees.test(result)) {
                    throw new DeviceException(engine.device() + " refused a valid signature, so it is faulty");
                }
                return result;
            }
        };
        return EngineServices.withFallback(
                EngineServices.of(engine).mayFallBack(), engine.device(), confirmed, () -> Host.run(work));
    }

    private static <T> Optional<T> parsed(Supplier<T> parser) {
        try {
            return Optional.of(parser.get());
        } catch (InvalidInputException malformed) {
            return Optional.empty();
        }
    }
}
