package io.fieldforge.tensor.argument;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.fieldforge.algebra.Bn254;
import io.fieldforge.algebra.Curve;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.algebra.Point;
import io.fieldforge.algebra.PrimeField;
import io.fieldforge.hash.HashToCurve;
import io.fieldforge.poly.Transcript;
import io.fieldforge.tensor.CheatingChannel;
import io.fieldforge.tensor.HostTensor;
import io.fieldforge.tensor.TensorTestBase;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class HyraxTest extends TensorTestBase {
    private static final Curve CURVE = Bn254.G1;
    private static final PrimeField FIELD = Bn254.FR;
    private static final Hyrax SCHEME = Hyrax.of(CURVE, 3);

    @Test
    void aRowIsItsEntriesTimesGeneratorsThatAreHashedToTheCurve() {
        HostTensor tensor = random(16, 3, 7);
        HashToCurve hash = HashToCurve.of(CURVE, "FIELDFORGE-V01-HYRAX-GENERATORS");
        List<Point> expected = IntStream.range(0, 4)
                .mapToObj(row -> IntStream.range(0, row < 3 ? 7 : 0)
                        .mapToObj(j -> hash.hash(new byte[] {0, 0, 0, 0, 0, 0, 0, (byte) j})
                                .mul(tensor.get(7 * row + j)))
                        .reduce(CURVE.infinity(), Point::add))
                .toList();
        try (HyraxProver prover = SCHEME.prover(scope.engine())) {
            assertEquals(
                    expected, prover.commit(Values.of(tensor.in(scope), FIELD)).rows());
        }
    }

    @Test
    void oneOpeningServesManyClaimsAndNoFalseOne() {
        List<HostTensor> tensors = List.of(random(60, 5, 9), random(8, 3), random(8), random(1, 8));
        List<Values> values = tensors.stream()
                .map(tensor -> Values.of(tensor.in(scope), FIELD))
                .toList();
        try (HyraxProver prover = SCHEME.prover(scope.engine())) {
            List<Hyrax.Statement> statements = IntStream.range(0, 4)
                    .mapToObj(i -> new Hyrax.Statement(
                            prover.commit(values.get(i)),
                            Stream.generate(() -> claimOn(tensors.get(i)))
                                    .limit(3 - i)
                                    .toList()))
                    .toList();
            verify(statements, open(prover, statements, values));

            List<Hyrax.Statement> wrong = new ArrayList<>(statements);
            Claim claim = statements.get(1).claims().getFirst();
            wrong.set(
                    1,
                    new Hyrax.Statement(
                            statements.get(1).commitment(),
                            List.of(new Claim(claim.point(), claim.value().add(FIELD.one())))));
            assertRefused("sumcheck fails", () -> verify(wrong, open(prover, wrong, values)));

            Hyrax.Commitment infinities = new Hyrax.Commitment(7, Collections.nCopies(16, CURVE.infinity()));
            List<Hyrax.Statement> empty = List.of(
                    new Hyrax.Statement(infinities, statements.getFirst().claims()));
            assertRefused("not the committed ones", () -> verify(empty, open(prover, empty, values)));

            // The claim is true of what the prover opens, but that is not what it committed to.
            HostTensor other = with(tensors.getFirst(), 44, 0);
            List<Hyrax.Statement> swapped =
                    List.of(new Hyrax.Statement(statements.getFirst().commitment(), List.of(claimOn(other))));
            assertRefused(
                    "not the committed ones",
                    () -> verify(swapped, open(prover, swapped, List.of(Values.of(other.in(scope), FIELD)))));
        }
    }

    @Test
    void anOpeningGrowsWithTheLogarithmOfARow() {
        int[] sizes = IntStream.of(4, 5, 9)
                .map(variables -> {
                    HostTensor tensor = random(16, 4, 1 << variables);
                    Values values = Values.of(Values.of(tensor.in(scope), FIELD).toMultilinear());
                    try (HyraxProver prover = Hyrax.of(CURVE, variables).prover(scope.engine())) {
                        return open(
                                        prover,
                                        List.of(new Hyrax.Statement(prover.commit(values), List.of(claimOn(tensor)))),
                                        List.of(values))
                                .length;
                    }
                })
                .toArray();
        assertEquals(5 * (sizes[1] - sizes[0]), sizes[2] - sizes[0]);
    }

    private Claim claimOn(HostTensor tensor) {
        List<FieldElement> point = point(FIELD, tensor.shape().variables());
        return new Claim(point, valueAt(tensor, FIELD, point));
    }

    private byte[] open(HyraxProver prover, List<Hyrax.Statement> statements, List<Values> values) {
        ProofWriter writer = new ProofWriter(scope, FIELD, Transcript.sha256("test"));
        prover.open(new CheatingChannel(writer), scope, statements, values::get);
        return writer.toBytes();
    }

    private static void verify(List<Hyrax.Statement> statements, byte[] proof) {
        ProofReader reader = new ProofReader(proof, FIELD, Transcript.sha256("test"));
        SCHEME.verify(reader, statements);
        reader.finish();
    }
}
