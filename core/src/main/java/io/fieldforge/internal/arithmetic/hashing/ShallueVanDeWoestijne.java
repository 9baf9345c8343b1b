package io.fieldforge.internal.arithmetic.hashing;

import io.fieldforge.algebra.Curve;
import io.fieldforge.algebra.Field;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.internal.arithmetic.curve.Projective;
import io.fieldforge.internal.compiler.ir.dataflow.Wire;
import io.fieldforge.internal.values.Wires;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Stream;

/** The map that serves every curve (RFC 9380, section 6.6.1). Of its three values of x, at least one is on a point. */
final class ShallueVanDeWoestijne implements MapToCurve {
    private final Curve curve;
    private final FieldElement z;
    private final FieldElement nonSquare;

    /** Z is the first of 1, −1, 2, −2, ... that suits, as in the RFC's appendix H.1. */
    ShallueVanDeWoestijne(Curve curve) {
        this.curve = curve;
        Field field = curve.baseField();
        z = Stream.iterate(field.one(), field.one()::add)
                .flatMap(k -> Stream.of(k, k.neg()))
                .filter(this::suits)
                .findFirst()
                .orElseThrow();
        Random random = new Random(1);
        nonSquare = Stream.generate(() -> field.random(random))
                .filter(element -> element.sqrt().isEmpty())
                .findFirst()
                .orElseThrow();
    }

    @Override
    public Projective apply(Wire u) {
        Function<FieldElement, Wire> constant = value -> Wires.of(u.recorder(), value);
        Wire square = u.square().mul(constant.apply(g(z)));
        Wire plus = u.constant(1).add(square);
        Wire minus = u.constant(1).sub(square);
        Wire inverse = plus.mul(minus).inverse();
        FieldElement anyRoot = g(z).mul(h(z)).neg().sqrt().orElseThrow();
        Wire offset = u.mul(minus).mul(inverse).mul(MapToCurve.withSignOf(u.constant(0), constant.apply(anyRoot)));
        Wire first = constant.apply(negativeHalf(z)).sub(offset);
        Wire second = constant.apply(negativeHalf(z)).add(offset);
        Wire w = plus.square().mul(inverse).mul(constant.apply(anyRoot.doubled().div(h(z))));
        Wire third = w.square().add(constant.apply(z));
        SquareRoot ofFirst = root(first);
        SquareRoot ofSecond = root(second);
        // The map's identity g(third) = g(first)·g(second)·(w³/g(Z))² saves the third root.
        // Where the inverse does not exist, the third x is Z, and it is taken only if g(Z) has a root.
        Wire ofThird = inverse.isZero()
                .select(
                        constant.apply(g(z).sqrt().orElse(z)),
                        ofFirst.value()
                                .mul(ofSecond.value())
                                .mul(w.square().mul(w))
                                .mul(constant.apply(g(z).mul(nonSquare).inverse())));
        Wire x = ofFirst.exists().select(first, ofSecond.exists().select(second, third));
        Wire y = ofFirst.exists().select(ofFirst.value(), ofSecond.exists().select(ofSecond.value(), ofThird));
        return Wires.equation(u.recorder(), curve).point(x, MapToCurve.withSignOf(u, y));
    }

    private boolean suits(FieldElement candidate) {
        FieldElement product = g(candidate).mul(h(candidate)).neg();
        return !product.isZero()
                && product.sqrt().isPresent()
                && (g(candidate).sqrt().isPresent()
                        || g(negativeHalf(candidate)).sqrt().isPresent());
    }

    private SquareRoot root(Wire x) {
        return SquareRoot.of(MapToCurve.ySquared(x, curve.a(), curve.b()), nonSquare);
    }

    private FieldElement g(FieldElement x) {
        return MapToCurve.ySquared(x, curve.a(), curve.b());
    }

    /** 3x² + 4a. */
    private FieldElement h(FieldElement x) {
        return x.square().add(curve.a()).doubled().doubled().sub(x.square());
    }

    private static FieldElement negativeHalf(FieldElement x) {
        return x.div(x.field().element(-2));
    }
}
