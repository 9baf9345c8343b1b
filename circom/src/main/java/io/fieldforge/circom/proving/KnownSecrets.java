package io.fieldforge.circom.proving;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Point;

/** Recognises secrets that everyone knows, from the points that they multiply. */
public final class KnownSecrets {
    private KnownSecrets() {}

    /** Whether a point is its generator times 0, 1 or −1. */
    public static boolean isTrivial(Point point) {
        return point.isInfinity() || areAlike(point, point.curve().generator());
    }

    /** Whether two points are equal or opposite. */
    public static boolean areAlike(Point a, Point b) {
        return a.equals(b) || a.equals(b.neg());
    }

    public static InvalidInputException refusal(String cause) {
        return new InvalidInputException(
                cause + ", so anyone can forge proofs (for a test: --insecure, or insecure() in Java)");
    }
}
