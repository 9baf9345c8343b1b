package io.fieldforge.internal.compiler.target.kernel;

import io.fieldforge.algebra.Curve;
import io.fieldforge.algebra.PrimeField;
import io.fieldforge.internal.arithmetic.curve.CurveModel;
import io.fieldforge.internal.arithmetic.curve.Endomorphism;
import io.fieldforge.internal.compiler.ir.limb.Radix;
import io.fieldforge.internal.values.HostCurve;
import io.fieldforge.internal.values.HostField;
import java.math.BigInteger;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The source of a curve, still named POINT, over FIELD, with scalars in SCALAR. */
public final class CurveSource {
    private CurveSource() {}

    public static String of(Curve curve) {
        CurveModel model = HostCurve.of(curve).model();
        Endomorphism.Vector test = model.subgroupTest();
        int testBits = test.m().max(test.n()).bitLength();
        Map<String, Object> values = new HashMap<>(CurveFormulas.of(curve));
        values.put("a", Literals.element("FIELD", curve.a()));
        values.put("b", Literals.element("FIELD", curve.b()));
        values.put("hasA", Literals.flag(!curve.a().isZero()));
        values.put("zero", Literals.element("FIELD", curve.baseField().zero()));
        values.put("one", Literals.element("FIELD", curve.baseField().one()));
        values.put(
                "samples",
                Stream.of(curve.generator(), curve.generator().doubled().add(curve.generator()))
                        .map(point -> "{" + Literals.element("FIELD", point.x()) + ", "
                                + Literals.element("FIELD", point.y()) + "}")
                        .collect(Collectors.joining(",\n    ")));
        values.put("primeOrder", Literals.flag(model.hasPrimeOrder()));
        values.put("testBits", testBits);
        values.put("testM", Literals.integer("SCALAR", curve.scalarField(), test.m()));
        values.put("testN", Literals.integer("SCALAR", curve.scalarField(), test.n()));
        values.put("endomorphism", endomorphism(curve, model.endomorphism()));
        return Template.render(values, "ec", "ec_multiply");
    }

    private static String endomorphism(Curve curve, @Nullable Endomorphism map) {
        if (map == null) {
            return "#define POINT_HAS_ENDOMORPHISM 0";
        }
        PrimeField scalars = curve.scalarField();
        // The host's quotients are scaled by whole 64-bit words, which is 32 bits too many for a one-limb field.
        int excess = Radix.packed(scalars.modulus(), 64).bits() % 64;
        Function<BigInteger, String> element = value -> Literals.element("SCALAR", scalars.reduce(value));
        return """
                #define POINT_HAS_ENDOMORPHISM 1
                CONSTANT FIELD POINT_BETA = %s;
                CONSTANT SCALAR POINT_LAMBDA = %s;
                CONSTANT SCALAR POINT_QUOTIENTS[2] = {%s};
                CONSTANT SCALAR POINT_MULTIPLIERS[2] = {%s};""".formatted(
                Literals.element("FIELD", HostField.of(curve.baseField()).element(map.beta())),
                element.apply(map.lambda()),
                map.quotients().stream()
                        .map(quotient -> Literals.integer("SCALAR", scalars, quotient.shiftRight(excess)))
                        .collect(Collectors.joining(",\n    ")),
                map.multipliers().stream().map(element).collect(Collectors.joining(",\n    ")));
    }
}
