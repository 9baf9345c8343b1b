package io.fieldforge.kzg;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Curve;
import io.fieldforge.algebra.Domain;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.algebra.Pairing;
import io.fieldforge.algebra.Point;
import io.fieldforge.algebra.PrimeField;
import io.fieldforge.compute.Engine;
import io.fieldforge.compute.FieldVector;
import io.fieldforge.compute.PointVector;
import io.fieldforge.compute.Scope;
import java.lang.foreign.MemorySegment;
import java.security.SecureRandom;
import java.util.List;

/** Checks a setup with random linear combinations, so that each relation takes two MSMs and one pairing product. */
final class SetupCheck {
    private static final int MAX_POINTS_IN_AN_ARRAY = 1 << 24;

    private final Scope scope;
    private final Pairing pairing;
    private final PrimeField field;
    private final FieldElement challenge;

    SetupCheck(Scope scope, Pairing pairing) {
        this.scope = scope;
        this.pairing = pairing;
        this.field = pairing.scalarField();
        this.challenge = field.random(new SecureRandom());
    }

    /** For points that lie in arrays. */
    static void requireCounts(long g1Count, long g2Count) {
        requireCounts(g1Count, g2Count, MAX_POINTS_IN_AN_ARRAY);
    }

    static void requireCounts(long g1Count, long g2Count, int most) {
        if (g1Count < 1 || g2Count < 2 || Math.max(g1Count, g2Count) > most) {
            throw new InvalidInputException(
                    "a setup has at least 1 point in G1 and 2 in G2, and at most %s in each; this has %s and %s"
                            .formatted(most, g1Count, g2Count));
        }
    }

    /** The monomial points in G1, derived from the Lagrange ones if they are not given. */
    PointVector checkedPowers(byte[] g1Monomial, byte[] g1Lagrange, byte[] g2Monomial) {
        Curve g1 = pairing.g1();
        Curve g2 = pairing.g2();
        requireCounts(
                Math.max(g1Monomial.length, g1Lagrange.length) / g1.byteLength(g1.compressedEncoding()),
                g2Monomial.length / g2.byteLength(g2.compressedEncoding()));
        PointVector lagrange = decode("G1 Lagrange", scope, g1, g1Lagrange);
        PointVector powers = g1Monomial.length == 0
                ? lagrange.fft(Domain.of(field, lagrange.length()))
                : decode("G1 monomial", scope, g1, g1Monomial);
        // In Java: they are few, and G2's kernels are slow to compile.
        try (Engine java = Engine.open("cpu")) {
            checkPowers(powers, decode("G2", java.scope(), g2, g2Monomial));
        }
        if (g1Monomial.length > 0 && g1Lagrange.length > 0) {
            require(lagrange.length() == powers.length(), "the two G1 sections differ in length");
            FieldVector coefficients = scope.powers(field.one(), challenge, powers.length());
            Point byValues = lagrange.msm(coefficients.ntt(Domain.of(field, powers.length())));
            require(powers.msm(coefficients).equals(byValues), "the Lagrange points do not match the monomial ones");
        }
        return powers;
    }

    /** Checks a ceremony's powers, and returns those in G2, compressed. */
    byte[] checkedG2(PtauFile file) {
        try (Engine java = Engine.open("cpu")) {
            PointVector g1 = decode("G1", scope, pairing.g1(), file.g1(), Encoding.MONTGOMERY);
            PointVector g2 = decode("G2", java.scope(), pairing.g2(), file.g2(), Encoding.MONTGOMERY);
            requireCounts(g1.length(), g2.length(), Setup.MAX_POINTS);
            checkPowers(g1, g2);
            return g2.toBytes(pairing.g2().compressedEncoding());
        }
    }

    private void checkPowers(PointVector g1, PointVector g2) {
        Point one1 = pairing.g1().generator();
        Point one2 = pairing.g2().generator();
        require(
                g1.get(0).equals(one1),
                "the powers in G1 do not start at the generator; are the Lagrange and monomial sections swapped?");
        require(g2.get(0).equals(one2), "the powers in G2 do not start at the generator");
        Point secret2 = g2.get(1);
        require(!secret2.isInfinity(), "its secret is zero");
        require(
                pairing.product(List.of(combination(g1, 1), combination(g1, 0).neg()), List.of(one2, secret2))
                        .isOne(),
                "the points in G1 are not the powers of G2's secret");
        if (g2.length() > 2) {
            require(
                    g1.length() > 1
                            && pairing.product(
                                            List.of(one1, g1.get(1).neg()),
                                            List.of(combination(g2, 1), combination(g2, 0)))
                                    .isOne(),
                    "the points in G2 are not the powers of G1's secret");
        }
    }

    /** Of all the points but the last, or but the first. */
    private Point combination(PointVector points, int from) {
        long count = points.length() - 1;
        return points.slice(from, from + count).msm(points.scope().powers(field.one(), challenge, count));
    }

    private static PointVector decode(String section, Scope scope, Curve curve, byte[] bytes) {
        return decode(section, scope, curve, MemorySegment.ofArray(bytes), curve.compressedEncoding());
    }

    private static PointVector decode(
            String section, Scope scope, Curve curve, MemorySegment bytes, Encoding encoding) {
        try {
            return scope.points(curve, bytes, encoding);
        } catch (InvalidInputException e) {
            throw new InvalidInputException("in the setup's " + section + " points: " + e.getMessage());
        }
    }

    private static void require(boolean holds, String otherwise) {
        if (!holds) {
            throw new InvalidInputException("the setup is not valid: " + otherwise);
        }
    }
}
