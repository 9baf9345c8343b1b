package io.fieldforge.examples;

import io.fieldforge.algebra.Bls12381;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.algebra.PrimeField;
import io.fieldforge.compute.Engine;
import io.fieldforge.compute.FieldVector;
import io.fieldforge.compute.Scope;
import io.fieldforge.poly.Multilinear;
import io.fieldforge.poly.SumOfProducts;
import io.fieldforge.poly.Sumcheck;
import io.fieldforge.poly.SumcheckProof;
import io.fieldforge.poly.Transcript;
import io.fieldforge.poly.VariableOrder;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Proves C = A·B by Thaler's sumcheck: at a random row r and column s, C(r, s) = Σₖ A(r, k)·B(k, s). */
public final class MatrixProduct {
    private static final PrimeField FIELD = Bls12381.FR;
    private static final int BITS = 4;
    private static final int SIDE = 1 << BITS;

    private MatrixProduct() {}

    public static void main(String[] arguments) {
        try (Engine engine = Engine.open();
                Scope scope = engine.scope()) {
            Multilinear a = Multilinear.of(scope.random(FIELD, SIDE * SIDE, 1));
            Multilinear b = Multilinear.of(scope.random(FIELD, SIDE * SIDE, 2));
            Multilinear c = Multilinear.of(product(a.values(), b.values()));
            SumOfProducts sum = SumOfProducts.innerProduct(FIELD);
            VariableOrder order = VariableOrder.FIRST_TO_LAST;

            Transcript prover = transcriptOf(a, b, c);
            List<FieldElement> place = draw(prover);
            List<FieldElement> row = place.subList(0, BITS);
            List<FieldElement> column = place.subList(BITS, 2 * BITS);
            List<Multilinear> tables = List.of(a.fixFirst(row), b.fixLast(column));
            SumcheckProof proof = Sumcheck.prove(sum, tables, c.evaluate(place), order, prover)
                    .proof();

            Transcript verifier = transcriptOf(a, b, c);
            Sumcheck.Claims claims = Sumcheck.verify(sum, BITS, c.evaluate(draw(verifier)), order, proof, verifier)
                    .orElseThrow();
            System.out.println(claims.values()
                    .equals(List.of(a.evaluate(join(row, claims.point())), b.evaluate(join(claims.point(), column)))));
        }
    }

    /** Entry (i, j) is the inner product of row i of A and column j of B. */
    private static FieldVector product(FieldVector a, FieldVector b) {
        FieldVector columns = b.transpose(SIDE, SIDE);
        return LongStream.range(0, SIDE)
                .mapToObj(
                        i -> columns.mulRows(a.slice(i * SIDE, (i + 1) * SIDE)).rowSums(SIDE))
                .reduce(FieldVector::concat)
                .orElseThrow();
    }

    /** A real protocol would absorb commitments to the matrices. */
    private static Transcript transcriptOf(Multilinear... matrices) {
        Transcript transcript = Transcript.sha256("matrix product");
        Stream.of(matrices)
                .forEach(matrix -> transcript.absorb("matrix", matrix.values().toList()));
        return transcript;
    }

    private static List<FieldElement> draw(Transcript transcript) {
        return Stream.generate(() -> transcript.challenge("place", FIELD))
                .limit(2 * BITS)
                .toList();
    }

    private static List<FieldElement> join(List<FieldElement> first, List<FieldElement> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }
}
