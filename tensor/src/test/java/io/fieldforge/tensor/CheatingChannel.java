package io.fieldforge.tensor;

import io.fieldforge.algebra.Curve;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.algebra.Point;
import io.fieldforge.algebra.PrimeField;
import io.fieldforge.poly.Multilinear;
import io.fieldforge.poly.SumOfProducts;
import io.fieldforge.poly.Sumcheck;
import io.fieldforge.poly.SumcheckProver;
import io.fieldforge.poly.Transcript;
import io.fieldforge.poly.VariableOrder;
import io.fieldforge.tensor.argument.Channel;
import java.util.List;
import java.util.function.Supplier;

/** A prover that makes none of the verifier's checks, and proves the true sum where it has claimed a false one. */
public record CheatingChannel(Channel honest) implements Channel {
    @Override
    public PrimeField field() {
        return honest.field();
    }

    @Override
    public Transcript transcript() {
        return honest.transcript();
    }

    @Override
    public List<FieldElement> elements(String label, int count, Supplier<List<FieldElement>> prover) {
        return honest.elements(label, count, prover);
    }

    @Override
    public List<Point> points(String label, Curve curve, int count, Supplier<List<Point>> prover) {
        return honest.points(label, curve, count, prover);
    }

    @Override
    public Sumcheck.Claims sumcheck(
            SumOfProducts sum, int variables, FieldElement claim, Supplier<List<Multilinear>> prover) {
        List<Multilinear> tables = prover.get();
        try (SumcheckProver rounds = new SumcheckProver(sum, tables, VariableOrder.FIRST_TO_LAST)) {
            FieldElement truth = variables == 0
                    ? sum.evaluate(rounds.finalValues())
                    : rounds.roundPolynomial()
                            .evaluate(field().zero())
                            .add(rounds.roundPolynomial().evaluate(field().one()));
            return honest.sumcheck(sum, variables, truth, () -> tables);
        }
    }

    @Override
    public void require(boolean holds, String reason) {}
}
