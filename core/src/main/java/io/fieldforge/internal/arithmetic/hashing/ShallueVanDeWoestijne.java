package io.fieldforge.internal.arithmetic.hashing;

import io.fieldforge.algebra.Curve;
import io.fieldforge.algebra.Field;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.internal.arithmetic.curve.Projective;
import io.fieldforge.internal.compiler.ir.dataflow.Wire;
import io.fieldforge.internal.values.Wires;
import java.util.List;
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
        Wire evenRoot = MapToCurve.withSignOf(
                u.constant(0), constant.apply(g(z).mul(h(z)).neg().sqrt().orElseThrow()));
        Wire offset = u.mul(minus).mul(inverse).mul(evenRoot);
        Wire middle = constant.apply(negativeHalf(z));
        Wire x = plus.square()
                .mul(inverse)
                .square()
                .mul(constant.apply(g(z).doubled().doubled().div(h(z)).neg()))
                .add(constant.apply(z));
        Wire y = root(x).value();
        // The first x that has a point wins, so it is tried last.
        for (Wire earlier : List.of(middle.add(offset), middle.sub(offset))) {
            SquareRoot root = root(earlier);
            x = root.exists().select(earlier, x);
            y = root.exists().select(root.value(), y);
        }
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
