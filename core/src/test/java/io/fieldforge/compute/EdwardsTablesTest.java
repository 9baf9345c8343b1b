package io.fieldforge.compute;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.fieldforge.Naive;
import io.fieldforge.OnEveryDevice;
import io.fieldforge.algebra.Bls12377;
import io.fieldforge.algebra.Catalogue;
import io.fieldforge.algebra.Curve;
import io.fieldforge.algebra.PrimeField;
import io.fieldforge.internal.compiler.target.kernel.EdwardsForm;
import io.fieldforge.reference.NaiveCurve;
import java.math.BigInteger;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A GPU keeps the tables of BLS12-377's G1 in Edwards form. Other back ends must give the same results. */
class EdwardsTablesTest extends OnEveryDevice {
    private static final Curve CURVE = Bls12377.G1;
    private static final PrimeField FR = Bls12377.FR;
    private static final int TERMS = 60;
    private static final int EDWARDS_BYTES = 144;

    /** Among the bases are infinity, and equal and opposite neighbours. */
    private FieldVector logarithms() {
        compileQuickly();
        return scope.vector(FR, 0, 1, 1, -1, 2).concat(scope.random(FR, TERMS - 5, 1));
    }

    private static Bases tabled(FieldVector logarithms, int copies) {
        try (Bases plain =
                logarithms.scope().multiples(CURVE.generator(), logarithms).toBases()) {
            return plain.precomputed((long) copies * TERMS * EDWARDS_BYTES);
        }
    }

    private static List<BigInteger> expected(FieldVector logarithms, FieldVector scalars) {
        return Naive.multiple(CURVE, Naive.polynomials(FR).innerProduct(Naive.of(logarithms), Naive.of(scalars)));
    }

    @ParameterizedTest
    @ValueSource(ints = {16, 40})
    void sumsMatchTheReference(int copies) {
        FieldVector logarithms = logarithms();
        FieldVector uniform = scope.random(FR, TERMS, 2);
        FieldVector equal = scope.vector(FR, -7).repeat(TERMS);
        FieldVector cancelling = scope.vector(FR, 5, 3, 3, 2, -2).pad(TERMS);
        try (Bases bases = tabled(logarithms, copies)) {
            for (FieldVector scalars : List.of(uniform, equal, cancelling, scope.zeros(FR, TERMS))) {
                assertEquals(expected(logarithms, scalars), Naive.of(bases.msm(scalars)));
            }
            assertEquals(
                    List.of(expected(logarithms, uniform), NaiveCurve.INFINITY, expected(logarithms, equal)),
                    Naive.of(bases.msmBatch(uniform.concat(cancelling).concat(equal))));
            assertEquals(
                    expected(logarithms.slice(7, 50), uniform.slice(0, 43)),
                    Naive.of(bases.slice(2, TERMS).slice(5, 48).msm(uniform.slice(0, 43))));
        }
    }

    @Test
    void thePointsComeBackAndAreFreedWithTheTable() {
        FieldVector logarithms = logarithms();
        PointVector points = scope.multiples(CURVE.generator(), logarithms);
        long before = engine.memoryInUse();
        Bases bases = scope.tidyAll(() -> List.of(tabled(logarithms, 40))).getFirst();
        long withTable = engine.memoryInUse();
        assertEquals(points.toList(), bases.points().toList());
        assertEquals(engine.device().kind() == Device.Kind.CPU ? 0 : TERMS * 96, engine.memoryInUse() - withTable);
        try (Bases view = bases.slice(2, TERMS).slice(1, 9);
                Bases again = view.precomputed(0)) {
            assertEquals(points.slice(3, 11).toList(), again.points().toList());
        }
        assertEquals(points.get(4), bases.points().get(4));
        bases.close();
        assertEquals(before, engine.memoryInUse());
        assertThrows(IllegalStateException.class, bases::points);
    }

    @Test
    void noOtherCurveOfTheCatalogueHasTheForm() {
        assertEquals(
                List.of(CURVE),
                Catalogue.curveNames().stream()
                        .map(Catalogue::curve)
                        .filter(curve -> EdwardsForm.of(curve).isPresent())
                        .toList());
    }
}
