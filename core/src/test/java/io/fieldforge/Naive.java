package io.fieldforge;

import io.fieldforge.algebra.BinomialField;
import io.fieldforge.algebra.Curve;
import io.fieldforge.algebra.Field;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.algebra.Point;
import io.fieldforge.algebra.PrimeField;
import io.fieldforge.algebra.QuadraticField;
import io.fieldforge.compute.FieldVector;
import io.fieldforge.compute.PointVector;
import io.fieldforge.reference.NaiveCurve;
import io.fieldforge.reference.NaiveField;
import io.fieldforge.reference.NaivePolynomials;
import java.math.BigInteger;
import java.util.List;
import java.util.stream.Stream;

/** Carries values between the library and the BigInteger reference. */
public final class Naive {
    private Naive() {}

    public static NaiveField field(Field field) {
        FieldElement beta = switch (field) {
            case PrimeField prime -> prime.zero();
            case QuadraticField extension -> extension.nonResidue();
            case BinomialField extension -> extension.nonResidue();
        };
        return new NaiveField(field.primeField().modulus(), field.degree(), beta.toBigInteger());
    }

    public static NaiveCurve curve(Curve curve) {
        return new NaiveCurve(field(curve.baseField()), of(curve.a()));
    }

    public static NaivePolynomials polynomials(PrimeField field) {
        return new NaivePolynomials(field.modulus());
    }

    public static List<BigInteger> of(FieldElement element) {
        return integers(element.coefficients());
    }

    public static List<BigInteger> of(Point point) {
        return point.isInfinity()
                ? NaiveCurve.INFINITY
                : Stream.concat(of(point.x()).stream(), of(point.y()).stream()).toList();
    }

    public static List<BigInteger> of(FieldVector vector) {
        return integers(vector.toList());
    }

    public static List<List<BigInteger>> of(PointVector vector) {
        return vector.toList().stream().map(Naive::of).toList();
    }

    public static List<BigInteger> integers(List<FieldElement> elements) {
        return elements.stream().map(FieldElement::toBigInteger).toList();
    }

    public static List<FieldElement> elements(Field field, List<BigInteger> integers) {
        return integers.stream().map(field::reduce).toList();
    }

    /** scalar·G, by the reference. */
    public static List<BigInteger> multiple(Curve curve, BigInteger scalar) {
        return curve(curve)
                .mul(of(curve.generator()), scalar.mod(curve.scalarField().modulus()));
    }
}
