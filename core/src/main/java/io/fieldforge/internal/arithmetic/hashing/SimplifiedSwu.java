package io.fieldforge.internal.arithmetic.hashing;

import io.fieldforge.algebra.Bls12381;
import io.fieldforge.algebra.Curve;
import io.fieldforge.algebra.Field;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.algebra.P256;
import io.fieldforge.algebra.Secp256k1;
import io.fieldforge.internal.arithmetic.curve.Projective;
import io.fieldforge.internal.compiler.ir.dataflow.Wire;
import io.fieldforge.internal.values.Wires;
import java.math.BigInteger;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * The simplified map of Shallue, van de Woestijne and Ulas (RFC 9380, section 6.6.2). It needs a·b ≠ 0, so it may lead to another curve
 * y² = x³ + a·x + b, and an isogeny from there. The constants are those of the RFC's suites.
 *
 * @param z a non-square
 * @param kernel the x of each pair of points that the isogeny takes to infinity
 * @param scale s of the isomorphism (s²x, s³y) that follows Vélu's isogeny
 */
record SimplifiedSwu(
        Curve curve, FieldElement a, FieldElement b, FieldElement z, List<FieldElement> kernel, FieldElement scale)
        implements MapToCurve {
    /** Empty for a curve that the RFC has no such suite for. */
    static Optional<MapToCurve> of(Curve curve) {
        Field field = curve.baseField();
        Function<String, FieldElement> hex = digits -> field.element(new BigInteger(digits, 16));
        if (curve.equals(Bls12381.G1)) {
            return Optional.of(new SimplifiedSwu(
                    curve,
                    hex.apply(
                            "144698a3b8e9433d693a02c96d4982b0ea985383ee66a8d8e8981aefd881ac98936f8da0e0f97f5cf428082d584c1d"),
                    hex.apply(
                            "12e2908d11688030018b12e8753eee3b2016c1f0f24f4070a0b9c14fcef35ef55a23215a316ceaa5d1cc48e98e172be0"),
                    field.element(11),
                    Stream.of(
                                    "10ef325dd1e98bdf0d97a4c6b7f968ed7f31f2fbff088acb39d5319cfc261ea18773405f325612742f0c5d90634bcf4",
                                    "d7f2d0d03ae035321eed4c1479d13251abf0e9a96479623eb5380b575e319851fb5e5a8b43b9c1a46880f54bf2b2f7c",
                                    "105249b4cac630ce5aa18e6c1189a18c82019b4e12e491fbac012c259ca3a67f638560b8bb416af02a4724385ed0fc8e",
                                    "140d41735b10ce710727cd9356905701a2b866b803baa468948b7f423ddcc560c9a8f1cd5f8ed4297c37464fb8bfe4a7",
                                    "1665a9c648e78314490a94f654d9b1039ab85847223bfaed9aa54f0f07736d122d1ceca1ac0e9123e753fde16e97c3d7")
                            .map(hex)
                            .toList(),
                    field.element(11).inverse()));
        }
        if (curve.equals(Bls12381.G2)) {
            return Optional.of(new SimplifiedSwu(
                    curve,
                    complex(0, 240),
                    complex(1012, 1012),
                    complex(-2, -1),
                    List.of(complex(-6, 6)),
                    field.element(-3).inverse()));
        }
        if (curve.equals(Secp256k1.CURVE)) {
            return Optional.of(new SimplifiedSwu(
                    curve,
                    hex.apply("3f8731abdd661adca08a5558f0f5d272e953d363cb6f0e5d405447c01a444533"),
                    field.element(1771),
                    field.element(-11),
                    List.of(hex.apply("89291c84de3e11f1041da6957255eed5fc964a4df050df221d6ad4ce6ab9c5a5")),
                    field.element(3).inverse()));
        }
        return curve.equals(P256.CURVE)
                ? Optional.of(
                        new SimplifiedSwu(curve, curve.a(), curve.b(), field.element(-10), List.of(), field.one()))
                : Optional.empty();
    }

    /** If x is on no point, then z·u²·x is: the right side of the equation grows by (z·u²)³. */
    @Override
    public Projective apply(Wire u) {
        Function<FieldElement, Wire> constant = value -> Wires.of(u.recorder(), value);
        Wire ratio = constant.apply(z).mul(u.square());
        Wire denominator = ratio.square().add(ratio);
        Wire x = denominator
                .isZero()
                .select(
                        constant.apply(b.div(z.mul(a))),
                        denominator
                                .inverse()
                                .add(u.constant(1))
                                .mul(constant.apply(b.div(a).neg())));
        SquareRoot root = SquareRoot.of(MapToCurve.ySquared(x, a, b), z);
        Wire y = root.exists().select(root.value(), root.value().mul(ratio).mul(u));
        return isogeny(root.exists().select(x, ratio.mul(x)), MapToCurve.withSignOf(u, y));
    }

    /**
     * Vélu's formulas: X = x + Σ (v/d + w/d²) over the kernel, with d = x − xᵢ, and Y = y·dX/dx. X and its derivative are kept over the square
     * and the cube of the product of the d, so a point of the kernel needs no case of its own.
     */
    private Projective isogeny(Wire x, Wire y) {
        Function<FieldElement, Wire> constant = value -> Wires.of(x.recorder(), value);
        Wire image = x;
        Wire slope = x.constant(1);
        Wire product = x.constant(1);
        for (FieldElement pole : kernel) {
            Wire d = x.sub(constant.apply(pole));
            Wire w = constant.apply(MapToCurve.ySquared(pole, a, b).doubled().doubled());
            Wire term = constant.apply(
                            pole.square().mul(a.field().element(3)).add(a).doubled())
                    .mul(d)
                    .add(w);
            image = image.mul(d.square()).add(term.mul(product.square()));
            slope = slope.mul(d.square().mul(d))
                    .sub(term.add(w).mul(product.square().mul(product)));
            product = product.mul(d);
        }
        return new Projective(
                Wires.equation(x.recorder(), curve),
                image.mul(product).mul(constant.apply(scale.square())),
                y.mul(slope).mul(constant.apply(scale.pow(3))),
                product.square().mul(product));
    }

    private static FieldElement complex(int real, int imaginary) {
        return Bls12381.FP2.element(Bls12381.FP.element(real), Bls12381.FP.element(imaginary));
    }
}
