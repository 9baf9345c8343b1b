package io.fieldforge.internal.compiler.ir.formula;

import java.math.BigInteger;
import java.util.List;
import java.util.stream.Stream;

/** The arithmetic of Fp[u]/(u² − β), on terms of a formula over Fp. */
public final class QuadraticExtension implements Algebra<QuadraticExtension.Element> {
    private final FormulaBuilder base;
    private final Term beta;

    /** c0 + c1·u. */
    public record Element(Term c0, Term c1) {
        public List<Term> coefficients() {
            return List.of(c0, c1);
        }

        /** Times an element of the prime field. */
        public Element scaled(Term factor) {
            return new Element(c0.mul(factor), c1.mul(factor));
        }

        public Element conjugate() {
            return new Element(c0, c1.neg());
        }
    }

    public QuadraticExtension(FormulaBuilder base, BigInteger nonResidue) {
        this.base = base;
        this.beta = base.constant(nonResidue);
    }

    /** A formula over the prime field, whose inputs are the coefficients of that many elements. */
    public static Formula formula(FieldType.Quadratic type, int elements, int scalars, Body body) {
        FormulaBuilder builder = new FormulaBuilder(new FieldType.Prime(type.modulus()));
        List<Element> pairs = Stream.generate(() -> new Element(builder.input(), builder.input()))
                .limit(elements)
                .toList();
        List<Term> singles = Stream.generate(builder::input).limit(scalars).toList();
        return builder.build(body.write(new QuadraticExtension(builder, type.nonResidue()), pairs, singles));
    }

    /** Writes a formula on some elements of the extension, and some of the prime field that follow them. */
    public interface Body {
        List<Term> write(QuadraticExtension field, List<Element> elements, List<Term> scalars);
    }

    /** An element times its conjugate. The inverse is the conjugate over this. */
    public static Formula norm(FieldType.Quadratic type) {
        return formula(
                type,
                1,
                0,
                (field, a, _) ->
                        List.of(field.multiply(a.getFirst(), a.getFirst().conjugate()).c0));
    }

    /** From an element and the inverse of its norm to its inverse. */
    public static Formula inverse(FieldType.Quadratic type) {
        return formula(
                type,
                1,
                1,
                (_, a, scale) ->
                        a.getFirst().conjugate().scaled(scale.getFirst()).coefficients());
    }

    @Override
    public Element constant(BigInteger value) {
        return new Element(base.constant(value), base.constant(BigInteger.ZERO));
    }

    @Override
    public Element add(Element a, Element b) {
        return new Element(a.c0.add(b.c0), a.c1.add(b.c1));
    }

    @Override
    public Element subtract(Element a, Element b) {
        return new Element(a.c0.sub(b.c0), a.c1.sub(b.c1));
    }

    /** Once fused, four products and two reductions cost what Karatsuba's three of each do, with fewer additions. */
    @Override
    public Element multiply(Element a, Element b) {
        return new Element(
                a.c0.mul(b.c0).add(a.c1.mul(beta).mul(b.c1)), a.c0.mul(b.c1).add(a.c1.mul(b.c0)));
    }

    /** Where β = −1, c0² − c1² is one product. */
    @Override
    public Element square(Element a) {
        Term c0 = beta.equals(beta.constant(-1)) ? a.c0.add(a.c1).mul(a.c0.sub(a.c1)) : multiply(a, a).c0;
        return new Element(c0, a.c0.doubled().mul(a.c1));
    }
}
