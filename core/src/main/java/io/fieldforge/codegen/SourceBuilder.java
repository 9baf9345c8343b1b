package io.fieldforge.codegen;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.BinomialField;
import io.fieldforge.algebra.Curve;
import io.fieldforge.algebra.Field;
import io.fieldforge.algebra.PrimeField;
import io.fieldforge.algebra.QuadraticField;
import io.fieldforge.internal.compiler.target.kernel.AppendedSource;
import io.fieldforge.internal.compiler.target.kernel.Template;
import java.util.LinkedHashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Collects fields, curves, kernels and the caller's own source, and prints them as one self-contained file.
 *
 * <p>A thing's own name is its catalogue name with underscores, such as {@code bls12_381_fr}. A field or curve that
 * something else needs is used under the first name that it was added with, and otherwise added under its own. Adding
 * a thing twice emits it once. A name that is not a C identifier, or that clashes with anything else in the source,
 * throws {@link InvalidInputException}. Not thread-safe.
 *
 * {@snippet :
 * SourceBuilder source = new SourceBuilder().addField("F", Bn254.FR)
 *         .append("KERNEL void square(GLOBAL F* x) { x[GET_GLOBAL_ID()] = F_sqr(x[GET_GLOBAL_ID()]); }");
 * Kernel square = engine.compile(source).kernel("square");
 * scope.launch(square, new Grid(1, 64), scope.random(Bn254.FR, 64, 1));
 * }
 */
public final class SourceBuilder {
    private final Definitions definitions = new Definitions();
    private final Set<Fragment> fragments = new LinkedHashSet<>();

    /** Makes an empty builder. */
    public SourceBuilder() {}

    /** Returns the name that a field gets in source unless the caller gives another. */
    public static String nameOf(Field field) {
        return field.name().replace('-', '_');
    }

    /** Returns the name that a curve gets in source unless the caller gives another. */
    public static String nameOf(Curve curve) {
        return curve.name().replace('-', '_');
    }

    /** Adds a field under its own name. An extension brings its base field. */
    public SourceBuilder addField(Field field) {
        return addField(nameOf(field), field);
    }

    /**
     * Adds a field under the caller's name.
     *
     * @param name the C identifier that its type gets, and that its functions start with
     */
    public SourceBuilder addField(String name, Field field) {
        definitions.add(definitionOf(name, field, null));
        return this;
    }

    /**
     * Adds a prime field with its own limb width, whatever {@link #build} is given.
     *
     * @param name the C identifier that its type gets, and that its functions start with
     * @param width the size of a limb
     */
    public SourceBuilder addField(String name, PrimeField field, LimbWidth width) {
        definitions.add(definitionOf(name, field, width));
        return this;
    }

    /** Adds a curve under its own name, with both its fields. */
    public SourceBuilder addCurve(Curve curve) {
        return addCurve(nameOf(curve), curve);
    }

    /**
     * Adds a curve under the caller's name.
     *
     * @param name the C identifier that its type gets, and that its functions start with
     */
    public SourceBuilder addCurve(String name, Curve curve) {
        definitions.add(new Definition.Group(name, curve, require(curve.baseField()), require(curve.scalarField())));
        return this;
    }

    /** Adds the kernels {@code F_radix_fft} and {@code F_mul_by_field}. */
    public SourceBuilder addFft(Field field) {
        definitions.add(Definition.Kernels.fft(require(field)));
        return this;
    }

    /** Adds the kernel {@code P_multiexp}. */
    public SourceBuilder addMsm(Curve curve) {
        definitions.add(Definition.Kernels.msm(require(curve), require(curve.scalarField())));
        return this;
    }

    /** Adds the kernels {@code P_radix_fft} and {@code P_mul_by_field}, on Jacobian points. */
    public SourceBuilder addPointFft(Curve curve) {
        definitions.add(Definition.Kernels.pointFft(require(curve), require(curve.scalarField())));
        return this;
    }

    /**
     * Adds source after all that is generated, in call order. Compile errors call it "appended-1" and so on.
     *
     * @param source kernel source in the dialect that both APIs understand
     */
    public SourceBuilder append(String source) {
        boolean present = fragments.stream().anyMatch(fragment -> fragment.source.equals(source));
        return present ? this : append("appended-" + (fragments.size() + 1), source);
    }

    /**
     * Adds source as {@link #append(String)} does, under the file name that compile errors should show.
     *
     * @param fileName the name that compile errors give this source
     * @param source kernel source in the dialect that both APIs understand
     */
    public SourceBuilder append(String fileName, String source) {
        fragments.add(new Fragment(fileName, source));
        return this;
    }

    /** Returns the fields added so far, directly or not. */
    public Set<Field> fields() {
        return definitions.fields();
    }

    /** Returns the curves added so far. */
    public Set<Curve> curves() {
        return definitions.curves();
    }

    /**
     * Returns the source. Equal requests give identical text.
     *
     * @param width the size of a limb
     * @throws InvalidInputException if appended source uses LOCAL in a way that CUDA has no counterpart of
     */
    public String build(Target target, LimbWidth width) {
        StringBuilder source = new StringBuilder("// Generated by Fieldforge for " + target + ".\n\n");
        source.append(Template.read(target == Target.CUDA ? "dialect_cuda" : "dialect_opencl"));
        source.append('\n').append(Template.read("words"));
        definitions.all().forEach(definition -> source.append('\n').append(definition.print(target, width)));
        source.append(definitions.lateTypeNames());
        fragments.forEach(fragment -> source.append(fragment.print(target)));
        return source.toString();
    }

    private Definition definitionOf(String name, Field field, @Nullable LimbWidth width) {
        return switch (field) {
            case PrimeField prime -> new Definition.Prime(name, prime, width);
            case QuadraticField extension -> new Definition.Extension(name, extension, require(field.primeField()));
            case BinomialField extension -> new Definition.Binomial(name, extension, require(field.primeField()));
        };
    }

    private String require(Field field) {
        return definitions.nameOf(field).orElseGet(() -> {
            addField(field);
            return nameOf(field);
        });
    }

    private String require(Curve curve) {
        return definitions.nameOf(curve).orElseGet(() -> {
            addCurve(curve);
            return nameOf(curve);
        });
    }

    private record Fragment(String fileName, String source) {
        /** The file name is only a label, so whatever could end or escape the string is replaced. */
        String print(Target target) {
            String label = fileName.replaceAll("[^\\w ./+-]", "_");
            return "\n#line 1 \"" + label + "\"\n" + AppendedSource.adapt(label, source, target) + "\n";
        }
    }
}
