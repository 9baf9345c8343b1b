package io.fieldforge.ethereum;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Bls12381;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.Point;
import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A public key that has passed KeyValidate, or a sum of such keys. The check costs a tenth of a verification, so a node does it once for each
 * validator. Immutable.
 */
public final class BlsKey {
    /** A compressed point of G1. */
    public static final int BYTES = 48;

    private final Point point;

    private BlsKey(Point point) {
        this.point = point;
    }

    /**
     * Reads and checks a key.
     *
     * @throws InvalidInputException if the bytes are malformed, or the point is infinity or outside G1
     */
    public static BlsKey fromBytes(byte[] bytes) {
        Point point = Bls12381.G1.fromBytes(bytes, Encoding.ZCASH);
        if (point.isInfinity()) {
            throw new InvalidInputException("a public key cannot be infinity");
        }
        return new BlsKey(point);
    }

    /**
     * Reads and checks many keys, on all cores.
     *
     * @throws InvalidInputException with the index of a key that {@link #fromBytes} refuses
     */
    public static List<BlsKey> allFromBytes(List<byte[]> keys) {
        List<Point> points = Host.points(Bls12381.G1, Host.joined("public key", keys, BYTES), Encoding.ZCASH);
        int infinity = points.indexOf(Bls12381.G1.infinity());
        if (infinity >= 0) {
            throw new InvalidInputException(infinity, "a public key cannot be infinity");
        }
        return points.stream().map(BlsKey::new).toList();
    }

    /**
     * Returns the sum of some keys, as eth_aggregate_pubkeys does. Keys that cancel give infinity, with which nothing verifies.
     *
     * @throws InvalidInputException if there are none
     */
    public static BlsKey aggregate(List<BlsKey> keys) {
        if (keys.isEmpty()) {
            throw new InvalidInputException("there are no keys to aggregate");
        }
        return new BlsKey(Bls12381.G1.sum(keys.stream().map(BlsKey::point).toList()));
    }

    /** Returns the point of G1. */
    public Point point() {
        return point;
    }

    /** Returns the 48 compressed bytes. */
    public byte[] toBytes() {
        return point.toBytes(Encoding.ZCASH);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof BlsKey key && point.equals(key.point);
    }

    @Override
    public int hashCode() {
        return point.hashCode();
    }

    /** Returns the bytes in hexadecimal, after 0x. */
    @Override
    public String toString() {
        return "0x" + HexFormat.of().formatHex(toBytes());
    }
}
