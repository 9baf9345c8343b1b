package io.fieldforge.circom.ceremony;

import io.fieldforge.algebra.FieldElement;
import io.fieldforge.algebra.Pairing;
import io.fieldforge.algebra.Point;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Shows that a contributor knows a secret: two pairs of points in that ratio. The base in G2 is hashed from the pair in G1 and all that came
 * before, so the proof cannot be copied. The {@code challenge} of each method gives that hash.
 */
public record KnowledgeProof(Point base, Point multiple, Point response) {
    public static KnowledgeProof of(
            Pairing pairing, FieldElement secret, SeededDraws draws, Function<List<Point>, byte[]> challenge) {
        Point base = draws.point(pairing.g1());
        Point multiple = base.mul(secret);
        return new KnowledgeProof(
                base,
                multiple,
                new SeededDraws(challenge.apply(List.of(base, multiple)))
                        .point(pairing.g2())
                        .mul(secret));
    }

    /** Whether e(first, after) = e(second, before), where neither ratio is empty. */
    public static boolean haveOneRatio(Pairing pairing, Point first, Point second, Point before, Point after) {
        return Stream.of(first, second, before, after).noneMatch(Point::isInfinity)
                && pairing.product(List.of(first, second.neg()), List.of(after, before))
                        .isOne();
    }

    /** Whether the proof holds, and its secret takes one point of G1 to another. */
    public boolean takes(Pairing pairing, Point before, Point after, Function<List<Point>, byte[]> challenge) {
        Point hashed = new SeededDraws(challenge.apply(inG1())).point(pairing.g2());
        return haveOneRatio(pairing, base, multiple, hashed, response)
                && haveOneRatio(pairing, before, after, hashed, response);
    }

    public List<Point> inG1() {
        return List.of(base, multiple);
    }
}
