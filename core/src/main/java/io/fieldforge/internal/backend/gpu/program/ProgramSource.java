package io.fieldforge.internal.backend.gpu.program;

import io.fieldforge.algebra.Curve;
import io.fieldforge.algebra.Field;
import io.fieldforge.codegen.SourceBuilder;
import io.fieldforge.internal.compiler.target.kernel.CurveFormulas;
import io.fieldforge.internal.compiler.target.kernel.Template;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** Puts a program together: the arithmetic of a field or a curve, some macros, and files of {@code kernels/}. */
public final class ProgramSource {
    private final SourceBuilder arithmetic;
    private final StringBuilder macros = new StringBuilder();
    private final Map<String, String> holes = new HashMap<>();

    private ProgramSource(SourceBuilder arithmetic) {
        this.arithmetic = arithmetic;
    }

    public static ProgramSource withoutArithmetic() {
        return new ProgramSource(new SourceBuilder());
    }

    /** The field is FIELD. */
    public static ProgramSource over(Field field) {
        return new ProgramSource(new SourceBuilder().addField("FIELD", field));
    }

    /** The curve is POINT, over FIELD, with scalars in SCALAR. */
    public static ProgramSource over(Curve curve) {
        return new ProgramSource(new SourceBuilder()
                        .addField("FIELD", curve.baseField())
                        .addField("SCALAR", curve.scalarField())
                        .addCurve("POINT", curve))
                .filling(CurveFormulas.of(curve));
    }

    /** Gives the text for holes of the files, by their names. */
    public ProgramSource filling(Map<String, String> texts) {
        holes.putAll(texts);
        return this;
    }

    public ProgramSource define(String name, Object value) {
        macros.append("#define ").append(name).append(' ').append(value).append('\n');
        return this;
    }

    /** A macro for each constant, with the ordinal that a launch passes: DIRECTION_FORWARD for Direction.FORWARD. */
    public ProgramSource define(Class<? extends Enum<?>> type) {
        String prefix = Arguments.snakeCase(type.getSimpleName()).toUpperCase(Locale.ROOT);
        for (Enum<?> constant : type.getEnumConstants()) {
            define(prefix + "_" + constant.name(), constant.ordinal());
        }
        return this;
    }

    public SourceBuilder files(String... names) {
        arithmetic.append("span.cl", Template.read("span")).append("macros", macros.toString());
        Stream.of(names).forEach(name -> arithmetic.append(name + ".cl", Template.render(holes, name)));
        return arithmetic;
    }
}
