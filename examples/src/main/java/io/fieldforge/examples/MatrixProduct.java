package io.fieldforge.examples;

import io.fieldforge.algebra.Bls12381;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.algebra.PrimeField;
import io.fieldforge.compute.Engine;
import io.fieldforge.compute.Expression;
import io.fieldforge.compute.IntegerVector;
import io.fieldforge.compute.Scope;
import io.fieldforge.poly.Multilinear;
import io.fieldforge.poly.SumOfProducts;
import io.fieldforge.poly.Sumcheck;
import io.fieldforge.poly.SumcheckProof;
import io.fieldforge.poly.Transcript;
import io.fieldforge.poly.VariableOrder;
import java.util.List;
import java.util.Random;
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
            IntegerVector left =
                    scope.integers(new Random(1).ints(SIDE * SIDE, -999, 999).toArray());
            IntegerVector right =
                    scope.integers(new Random(2).ints(SIDE * SIDE, -999, 999).toArray());
            Multilinear a = Multilinear.of(left.toField(FIELD));
            Multilinear b = Multilinear.of(right.toField(FIELD));
            Multilinear c = Multilinear.of(left.matmul(right, SIDE, SIDE, SIDE).toField(FIELD));
            SumOfProducts sum = SumOfProducts.of(FIELD, Expression.parse("a * b"), "a", "b");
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
