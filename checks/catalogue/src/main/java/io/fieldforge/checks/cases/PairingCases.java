package io.fieldforge.checks.cases;

import io.fieldforge.algebra.Bls12381;
import io.fieldforge.algebra.Curve;
import io.fieldforge.algebra.CurvePoint;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.Pairing;
import io.fieldforge.algebra.Point;
import io.fieldforge.algebra.PrimeField;
import io.fieldforge.compute.Engine;
import io.fieldforge.compute.FieldVector;
import io.fieldforge.compute.PointVector;
import io.fieldforge.compute.Scope;
import io.fieldforge.ethereum.Bls;
import io.fieldforge.ethereum.BlsKey;
import io.fieldforge.ethereum.SignedMessage;
import io.fieldforge.hash.HashToCurve;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Pairings, hashes to curves and signatures in batches. Their points are known multiples, so the results follow from field work. */
public final class PairingCases {
    private PairingCases() {}

    /** The integers include zeros, so some points are infinity. */
    static void products(Case one, Pairing pairing, int rows, int rowLength) {
        PrimeField field = pairing.scalarField();
        List<BigInteger> left = one.integers(field, rows * rowLength);
        List<BigInteger> right = one.integers(field, rows * rowLength);
        PointVector first = one.scope().multiples(pairing.g1().generator(), one.vector(field, left));
        PointVector second = one.scope().multiples(pairing.g2().generator(), one.vector(field, right));
        Pairing.Value base =
                pairing.apply(pairing.g1().generator(), pairing.g2().generator());
        List<Pairing.Value> expected = IntStream.range(0, rows)
                .mapToObj(row -> IntStream.range(row * rowLength, (row + 1) * rowLength)
                        .mapToObj(i -> left.get(i).multiply(right.get(i)))
                        .reduce(BigInteger.ZERO, BigInteger::add))
                .map(exponent -> base.pow(field.reduce(exponent)))
                .toList();
        one.expect("a pairing that is not 1", false, base.isOne());
        one.expect("the pairings of each row", expected, first.pairRowsWith(second, rowLength));
        one.expect(
                "the product of all pairings",
                expected.stream().reduce(Pairing.Value::mul).orElseThrow(),
                first.pairWith(second));
    }

    /** Single hashes, which the tests hold against the RFC's vectors, share no interpreter with those of a batch. */
    static void hashes(Case one, Curve curve, int count) {
        HashToCurve hash = HashToCurve.of(curve, "FIELDFORGE-CHECK");
        List<byte[]> messages = messages(one.random(), count, count);
        List<Point> points = hash.hashAll(one.scope(), messages).toList();
        one.expect("hashes to the curve", messages.stream().map(hash::hash).toList(), points);
        one.expect(
                "a hash in the subgroup", true, CurvePoint.of(points.getFirst()).isInSubgroup());
    }

    /** The planted errors cancel in the plain sum of the signatures. */
    static void signatures(Case one, int count) {
        List<byte[]> messages = messages(one.random(), count, count * 2 / 3);
        FieldVector secrets =
                one.scope().random(Bls12381.FR, count, one.random().nextLong());
        Engine engine = one.scope().engine();
        one.expect(
                "valid signatures", true, Bls.verifyAll(engine, signed(secrets, messages, UnaryOperator.identity())));
        int at = one.random().nextInt(count - 1);
        List<SignedMessage> spoilt = signed(secrets, messages, signatures -> {
            List<Point> errors = new ArrayList<>(Collections.nCopies(count, Bls12381.G2.infinity()));
            errors.set(at, Bls12381.G2.generator());
            errors.set(at + 1, Bls12381.G2.generator().neg());
            return signatures.add(one.scope().points(Bls12381.G2, errors));
        });
        one.expect(
                "the wrong signatures",
                List.of(at, at + 1),
                Bls.findInvalid(engine, spoilt).stream().boxed().toList());
    }

    /** Signs each message with the secret at its index, and changes the signatures. The secrets must be no real ones. */
    public static List<SignedMessage> signed(
            FieldVector secrets, List<byte[]> messages, UnaryOperator<PointVector> change) {
        Scope scope = secrets.scope();
        List<BlsKey> keys = BlsKey.allFromBytes(compressed(scope.multiples(Bls12381.G1.generator(), secrets)));
        List<byte[]> signatures = compressed(change.apply(HashToCurve.of(Bls12381.G2, Bls.CIPHERSUITE)
                .hashAll(scope, messages)
                .mul(secrets)));
        return IntStream.range(0, keys.size())
                .mapToObj(i -> new SignedMessage(keys.get(i), messages.get(i), signatures.get(i)))
                .toList();
    }

    /** Of 32 bytes each, and repeating after some distinct ones. */
    public static List<byte[]> messages(Random random, int count, int distinct) {
        byte[][] roots = new byte[distinct][32];
        Stream.of(roots).forEach(random::nextBytes);
        return IntStream.range(0, count).mapToObj(i -> roots[i % distinct]).toList();
    }

    private static List<byte[]> compressed(PointVector points) {
        return points.toList().stream()
                .map(point -> point.toBytes(Encoding.ZCASH))
                .toList();
    }
}
