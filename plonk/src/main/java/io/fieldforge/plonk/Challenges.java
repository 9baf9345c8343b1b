package io.fieldforge.plonk;

import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.Field;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.algebra.Point;
import io.fieldforge.circom.format.SectionWriter;
import io.fieldforge.hash.ByteHash;
import java.math.BigInteger;
import java.util.List;
import java.util.stream.Stream;

/** snarkjs's transcript: each challenge is the Keccak-256 of some points and scalars, big-endian, modulo r. Draw them in this order. */
final class Challenges {
    private final Field field;

    /** The challenges that the next one starts from. */
    private List<FieldElement> last = List.of();

    private Challenges(Field field) {
        this.field = field;
    }

    /** β and γ bind the key, the public inputs and the columns. */
    static Challenges start(PlonkVerifyingKey key, List<FieldElement> publicInputs, List<Point> columns) {
        Challenges challenges = new Challenges(key.rows().field());
        FieldElement beta = challenges.hash(Stream.of(points(key.commitments()), scalars(publicInputs), points(columns))
                .flatMap(part -> part));
        challenges.last = List.of(beta, challenges.hash(scalars(List.of(beta))));
        return challenges;
    }

    /** β and γ, before any other is drawn. */
    List<FieldElement> first() {
        return last;
    }

    /** α after z, and then ξ after the quotient. */
    FieldElement afterPoints(List<Point> commitments) {
        last = List.of(hash(Stream.concat(scalars(last), points(commitments))));
        return last.getFirst();
    }

    /** The weight v of the batch at ξ. */
    FieldElement afterEvaluations(List<FieldElement> evaluations) {
        return hash(Stream.concat(scalars(last), scalars(evaluations)));
    }

    /** The verifier's weight u of the second opening. */
    FieldElement ofOpenings(List<Point> openings) {
        return hash(points(openings));
    }

    private FieldElement hash(Stream<byte[]> parts) {
        return field.reduce(
                new BigInteger(1, ByteHash.KECCAK_256.hash(SectionWriter.join(parts.toArray(byte[][]::new)))));
    }

    private static Stream<byte[]> points(List<Point> points) {
        return points.stream().map(point -> point.toBytes(Encoding.BIG_ENDIAN));
    }

    private static Stream<byte[]> scalars(List<FieldElement> scalars) {
        return scalars.stream().map(scalar -> scalar.toBytes(Encoding.BIG_ENDIAN));
    }
}
