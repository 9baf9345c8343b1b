package io.fieldforge.internal.compiler.ir.formula;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Gatherers;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The arithmetic of Fp[u]/(u^d − w), on terms of a formula over Fp. An element is its coefficients, lowest first. */
public final class BinomialExtension implements Algebra<List<Term>> {
    private final FormulaBuilder base;
    private final FieldType.Binomial type;

    BinomialExtension(FormulaBuilder base, FieldType.Binomial type) {
        this.base = base;
        this.type = type;
    }

    /**
     * From an element to the product of its other conjugates, and then the norm, which is that times the element. The inverse is the
     * first over the second.
     */
    public static Formula adjugateAndNorm(FieldType.Binomial type) {
        return Formula.of(new FieldType.Prime(type.modulus()), type.degree(), a -> {
            BinomialExtension field = new BinomialExtension(a.getFirst().builder(), type);
            List<Term> adjugate = IntStream.range(1, type.degree())
                    .mapToObj(times -> field.frobenius(a, times))
                    .reduce(field::multiply)
                    .orElseThrow();
            return Stream.concat(
                            adjugate.stream(),
                            Stream.of(field.multiply(a, adjugate).getFirst()))
                    .toList();
        });
    }

    /** From some coefficients and a factor to their products with it. */
    public static Formula scaled(FieldType.Binomial type) {
        return Formula.of(
                new FieldType.Prime(type.modulus()),
                type.degree() + 1,
                in -> in.stream().limit(type.degree()).map(in.getLast()::mul).toList());
    }

    @Override
    public List<Term> constant(BigInteger value) {
        return each(k -> base.constant(k == 0 ? value : BigInteger.ZERO));
    }

    @Override
    public List<Term> add(List<Term> a, List<Term> b) {
        return each(k -> a.get(k).add(b.get(k)));
    }

    @Override
    public List<Term> subtract(List<Term> a, List<Term> b) {
        return each(k -> a.get(k).sub(b.get(k)));
    }

    /** Schoolbook. What passes u^d comes round times w, which goes onto b: that is often the same in every row. */
    @Override
    public List<Term> multiply(List<Term> a, List<Term> b) {
        Term w = base.constant(type.nonResidue());
        return each(k -> sum(each(i -> a.get(i)
                .mul(i <= k ? b.get(k - i) : b.get(k - i + type.degree()).mul(w)))));
    }

    /** The power p^times. It takes u^j to u^n = w^(n div d)·u^(n mod d), where n = j·p^times. */
    private List<Term> frobenius(List<Term> a, int times) {
        List<Term> image = new ArrayList<>(a);
        for (int j = 0; j < type.degree(); j++) {
            BigInteger[] parts = type.modulus()
                    .pow(times)
                    .multiply(BigInteger.valueOf(j))
                    .divideAndRemainder(BigInteger.valueOf(type.degree()));
            image.set(
                    parts[1].intValue(),
                    a.get(j).mul(base.constant(type.nonResidue().modPow(parts[0], type.modulus()))));
        }
        return image;
    }

    /** In pairs, as two products can share a reduction. */
    private static Term sum(List<Term> terms) {
        return terms.stream()
                .gather(Gatherers.windowFixed(2))
                .map(pair -> pair.stream().reduce(Term::add).orElseThrow())
                .reduce(Term::add)
                .orElseThrow();
    }

    private List<Term> each(IntFunction<Term> coefficient) {
        return IntStream.range(0, type.degree()).mapToObj(coefficient).toList();
    }
}
