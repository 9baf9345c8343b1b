package io.fieldforge.internal.values;

import io.fieldforge.algebra.Curve;
import io.fieldforge.algebra.Field;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.internal.arithmetic.curve.Projective;
import io.fieldforge.internal.arithmetic.field.HostDataflow;
import io.fieldforge.internal.compiler.ir.dataflow.Dataflow;
import io.fieldforge.internal.compiler.ir.dataflow.Recorder;
import io.fieldforge.internal.compiler.ir.dataflow.Wire;
import java.util.function.Function;

/** Host values as constants of a dataflow. */
public final class Wires {
    private Wires() {}

    public static Recorder recorder(Field field) {
        return new Recorder(HostField.of(field).arithmetic().type());
    }

    public static Wire of(Recorder recorder, FieldElement element) {
        return recorder.constant(
                element.coefficients().stream().map(FieldElement::toBigInteger).toList());
    }

    public static Projective.Equation equation(Recorder recorder, Curve curve) {
        return new Projective.Equation(
                of(recorder, curve.a()), of(recorder, curve.b().doubled().add(curve.b())));
    }

    /** A dataflow over this field, which {@code record} writes on first need. */
    public static HostDataflow dataflow(Field field, Function<Recorder, Dataflow> record) {
        return new HostDataflow(HostField.of(field).arithmetic().prime(), () -> record.apply(recorder(field)));
    }
}
