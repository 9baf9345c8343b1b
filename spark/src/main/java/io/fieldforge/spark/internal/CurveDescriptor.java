package io.fieldforge.spark.internal;

import io.fieldforge.algebra.Catalogue;
import io.fieldforge.algebra.Curve;
import io.fieldforge.algebra.FieldElement;
import java.io.Serializable;
import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** What makes a curve again on an executor. Its parameters are a, b, and the generator's x and y. */
record CurveDescriptor(String name, FieldDescriptor base, FieldDescriptor scalars, List<List<BigInteger>> parameters)
        implements Serializable {
    private static final Map<CurveDescriptor, Curve> MADE = new ConcurrentHashMap<>();

    static CurveDescriptor of(Curve curve) {
        return new CurveDescriptor(
                curve.name(),
                FieldDescriptor.of(curve.baseField()),
                FieldDescriptor.of(curve.scalarField()),
                Stream.of(
                                curve.a(),
                                curve.b(),
                                curve.generator().x(),
                                curve.generator().y())
                        .map(FieldDescriptor::describe)
                        .toList());
    }

    Curve curve() {
        return MADE.computeIfAbsent(this, CurveDescriptor::make);
    }

    /** A curve of the catalogue brings its faster checks and products. */
    private Curve make() {
        if (Catalogue.curveNames().contains(name)) {
            return Catalogue.curve(name);
        }
        List<FieldElement> values = parameters.stream().map(base::element).toList();
        return Curve.of(
                values.get(0),
                values.get(1),
                values.get(2),
                values.get(3),
                scalars.field().primeField());
    }
}
