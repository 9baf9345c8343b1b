package io.fieldforge.internal.compiler.target.kernel;

import io.fieldforge.algebra.BinomialField;
import io.fieldforge.algebra.Field;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.algebra.PrimeField;
import io.fieldforge.algebra.QuadraticField;
import io.fieldforge.codegen.Target;
import io.fieldforge.internal.arithmetic.field.SquareRoots;
import io.fieldforge.internal.compiler.ir.formula.BinomialExtension;
import io.fieldforge.internal.compiler.ir.formula.FieldType;
import io.fieldforge.internal.compiler.ir.formula.Formula;
import io.fieldforge.internal.compiler.ir.formula.QuadraticExtension;
import io.fieldforge.internal.compiler.ir.formula.Term;
import io.fieldforge.internal.compiler.ir.limb.CarryChains;
import io.fieldforge.internal.compiler.ir.limb.DivisionSteps;
import io.fieldforge.internal.compiler.ir.limb.LimbProgram;
import io.fieldforge.internal.compiler.ir.limb.Radix;
import io.fieldforge.internal.values.HostField;
import java.math.BigInteger;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.StringJoiner;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The source of a field, still named FIELD, with BASE for the field that an extension extends. */
public final class FieldSource {
    /** Above this, unrolled products take too long to compile and too many registers. */
    private static final int MAX_UNROLLED_BITS = 512;

    /** Wider products are called: inlined, point formulas outgrow a GPU's instruction cache, and run up to 20% slower. */
    private static final int MAX_INLINED_BITS = 256;

    private FieldSource() {}

    public static String prime(PrimeField field, Radix radix, Target target) {
        BigInteger modulus = field.modulus();

        Map<String, Object> values = common(field);
        values.put("modulus", modulus.toString(16));
        values.put("modulusBits", field.bits());
        values.put("limbs", radix.limbs());
        values.put("limbBits", radix.limbBits());
        values.put("alignment", Math.min(16, Integer.lowestOneBit(radix.bits() / 8)));
        values.put("inv", Literals.word(radix.negatedInverse(), radix.limbBits()));
        values.put("p", Literals.integer("FIELD", field, modulus));
        values.put("half", Literals.integer("FIELD", field, modulus.shiftRight(1)));
        values.put("r2", Literals.element("FIELD", field.reduce(radix.toMontgomery(BigInteger.ONE))));
        values.put("divisionLimbs", DivisionSteps.limbs(modulus));
        values.put("matrixWords", DivisionSteps.MATRIX_WORDS);
        values.put("divisionStart", PortablePrinter.body(DivisionSteps.start(radix)));
        values.put("divisionMatrix", PortablePrinter.body(DivisionSteps.matrix(modulus, Integer.SIZE)));
        values.put("divisionApply", PortablePrinter.body(DivisionSteps.apply(modulus)));
        values.put("divisionFinish", PortablePrinter.body(DivisionSteps.finish(radix)));
        values.put("sumLinkage", linkage(radix, PrimeField.MAX_BITS));
        values.put("productLinkage", linkage(radix, MAX_INLINED_BITS));
        values.put("programs", programs(radix, target));
        return Template.render(values, "field_prime", "field_inverse", "field_common");
    }

    public static String extension(QuadraticField field) {
        FieldElement beta = field.nonResidue();
        Map<String, Object> values = common(field);
        values.put("beta", Literals.element("BASE", beta));
        FieldType.Quadratic type = new FieldType.Quadratic(field.primeField().modulus(), beta.toBigInteger());
        FormulaPrinter base = FormulaPrinter.over("BASE");
        Function<UnaryOperator<List<Term>>, String> binary =
                body -> base.print(Formula.of(type, 2, body).lowered(), "a.c0, a.c1, b.c0, b.c1", "a.c0, a.c1");
        values.put("add", binary.apply(in -> List.of(in.get(0).add(in.get(1)))));
        values.put("sub", binary.apply(in -> List.of(in.get(0).sub(in.get(1)))));
        values.put("mul", binary.apply(in -> List.of(in.get(0).mul(in.get(1)))));
        values.put("sqr", binary.apply(in -> List.of(in.getFirst().square())));
        values.put("norm", base.print(QuadraticExtension.norm(type), "a.c0, a.c1", "return"));
        values.put("inverse", base.print(QuadraticExtension.inverse(type), "a.c0, a.c1, scale", "a.c0, a.c1"));
        return Template.render(values, "field_quadratic", "field_common");
    }

    public static String extension(BinomialField field) {
        FieldType.Binomial type =
                (FieldType.Binomial) HostField.of(field).arithmetic().type();
        BinaryOperator<String> each = (form, separator) -> IntStream.range(0, field.degree())
                .mapToObj(i -> form.replace("#", "c" + i))
                .collect(Collectors.joining(separator));
        String a = each.apply("a.#", ", ");
        FormulaPrinter inlined = FormulaPrinter.over("BASE");
        FormulaPrinter called = inlined.withCalledProducts();
        Function<BinaryOperator<Term>, String> binary =
                operation -> (field.primeField().bits() <= Long.SIZE ? inlined : called)
                        .print(
                                Formula.of(type, 2, in -> List.of(operation.apply(in.get(0), in.get(1))))
                                        .lowered(),
                                a + ", " + each.apply("b.#", ", "),
                                a);
        Map<String, Object> values = common(field);
        values.put("degree", field.degree());
        values.put("nonResidue", Literals.element("BASE", field.nonResidue()));
        values.put("members", each.apply("#", ", "));
        values.put("parameters", each.apply("BASE #", ", "));
        values.put("assignments", each.apply("r.# = #;", " "));
        values.put("equal", each.apply("BASE_eq(a.#, b.#)", " && "));
        values.put("mont", each.apply("BASE_mont(a.#)", ", "));
        values.put("unmont", each.apply("BASE_unmont(a.#)", ", "));
        values.put("add", binary.apply(Term::add));
        values.put("sub", binary.apply(Term::sub));
        values.put("mul", binary.apply(Term::mul));
        values.put("adjugateAndNorm", called.print(BinomialExtension.adjugateAndNorm(type), a, a + ", scale"));
        values.put("scaled", called.print(BinomialExtension.scaled(type), a + ", scale", a));
        return Template.render(values, "field_binomial", "field_common");
    }

    private static Map<String, Object> common(Field field) {
        SquareRoots roots = HostField.of(field).arithmetic().squareRoots();
        Map<String, Object> values = new HashMap<>();
        values.put("zero", Literals.element("FIELD", field.zero()));
        values.put("one", Literals.element("FIELD", field.one()));
        FieldElement a = field.random(new Random(1));
        FieldElement b = field.element(-2);
        values.put(
                "samples",
                Stream.of(a, b, a.sub(b).div(b).add(a.square()))
                        .map(sample -> Literals.element("FIELD", sample))
                        .collect(Collectors.joining(",\n    ")));
        values.put("twoAdicity", roots.twoAdicity());
        values.put("sqrtExponent", Literals.exponent(roots.exponent()));
        values.put("sqrtExponentBits", roots.exponent().bitLength());
        values.put("sqrtUnity", Literals.element("FIELD", HostField.of(field).element(roots.rootOfUnity())));
        return values;
    }

    private static String linkage(Radix radix, int maxInlinedBits) {
        if (radix.bits() <= 64) {
            return "DEVICE";
        }
        return radix.bits() <= maxInlinedBits ? "DEVICE_HOT" : "DEVICE_CALLED";
    }

    private static String programs(Radix radix, Target target) {
        Map<String, LimbProgram> programs = new LinkedHashMap<>();
        programs.put("FIELD_SUM FIELD FIELD_add", CarryChains.add(radix));
        programs.put("FIELD_SUM FIELD FIELD_sub", CarryChains.subtract(radix));
        boolean unrolled = radix.bits() <= MAX_UNROLLED_BITS;
        boolean fused = unrolled && radix.holds(2);
        if (unrolled) {
            programs.put("DEVICE FIELD FIELD_mul_inline", CarryChains.multiply(radix));
            programs.put("DEVICE FIELD FIELD_sqr_inline", CarryChains.square(radix));
        }
        if (fused) {
            programs.put("DEVICE FIELD FIELD_mul_add_inline", CarryChains.sumOfProducts(radix, 2));
        }
        String ptx = print(programs, PtxPrinter::body);
        String functions = target == Target.CUDA
                ? ptx
                : "#ifdef OPENCL_NVIDIA\n" + ptx + "#else\n" + print(programs, PortablePrinter::body) + "#endif\n";
        return "#define FIELD_FUSES_PRODUCTS " + Literals.flag(fused) + "\n\n" + functions
                + (unrolled ? "" : "\n" + Template.read("field_looped"));
    }

    private static String print(Map<String, LimbProgram> programs, Function<LimbProgram, String> printer) {
        StringJoiner functions = new StringJoiner("\n");
        programs.forEach((head, program) -> functions.add(IntStream.range(0, program.operands())
                        .mapToObj(operand -> "FIELD " + operandName(operand))
                        .collect(Collectors.joining(", ", head + "(", ") {\n"))
                + "  FIELD r;\n" + printer.apply(program) + "  return r;\n}\n"));
        return functions.toString();
    }

    static char operandName(int operand) {
        return (char) ('a' + operand);
    }
}
