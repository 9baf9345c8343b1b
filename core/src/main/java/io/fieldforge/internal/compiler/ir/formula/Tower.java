package io.fieldforge.internal.compiler.ir.formula;

import io.fieldforge.internal.compiler.ir.formula.QuadraticExtension.Element;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.BinaryOperator;
import java.util.stream.IntStream;

/**
 * The formulas of a pairing's Fp12, which is Fp2 with w, where w⁶ = ξ = real + u and u² = −1. An element is the list of its coefficients of 1,
 * w, ..., w⁵. The formulas split it as even + odd·w, with both halves in Fp6, which is Fp2 with v = w².
 */
public final class Tower {
    /** The elements of Fp2 in one of Fp12. */
    public static final int DEGREE = 6;

    private final QuadraticExtension fp2;
    private final int real;

    public Tower(FormulaBuilder base, int real) {
        this.fp2 = new QuadraticExtension(base, BigInteger.ONE.negate());
        this.real = real;
    }

    public Element zero() {
        return fp2.constant(BigInteger.ZERO);
    }

    /** Karatsuba. Products with a zero, as lines have, fall away as the formula is built. */
    public List<Element> multiply(List<Element> a, List<Element> b) {
        List<Element> low = multiplyHalves(even(a), even(b));
        List<Element> high = multiplyHalves(odd(a), odd(b));
        List<Element> both = multiplyHalves(add(even(a), odd(a)), add(even(b), odd(b)));
        return join(add(low, timesV(high)), subtract(both, add(low, high)));
    }

    public List<Element> square(List<Element> a) {
        List<Element> cross = multiplyHalves(even(a), odd(a));
        List<Element> both = multiplyHalves(add(even(a), odd(a)), add(even(a), timesV(odd(a))));
        return join(subtract(both, add(cross, timesV(cross))), add(cross, cross));
    }

    /** Granger and Scott (2010): with s = w³, (A + B·w + C·w²)² = (3A² − 2Ā) + (3s·C² + 2B̄)·w + (3B² − 2C̄)·w². */
    public List<Element> cyclotomicSquare(List<Element> a) {
        List<Element> low = new ArrayList<>();
        List<Element> high = new ArrayList<>();
        for (int k = 0; k < DEGREE / 2; k++) {
            Element lowSquare = fp2.square(a.get(k));
            Element highSquare = fp2.square(a.get(k + 3));
            low.add(fp2.add(lowSquare, timesXi(highSquare)));
            high.add(fp2.subtract(fp2.square(fp2.add(a.get(k), a.get(k + 3))), fp2.add(lowSquare, highSquare)));
        }
        List<Element> squares =
                List.of(low.get(0), timesXi(high.get(2)), low.get(1), high.get(0), low.get(2), high.get(1));
        List<Element> differences = subtract(squares, conjugate(a));
        return add(add(differences, differences), squares);
    }

    /** The power p⁶, which is the inverse in the cyclotomic subgroup. */
    public List<Element> conjugate(List<Element> a) {
        return join(even(a), odd(a).stream().map(fp2::negate).toList());
    }

    /** The power p, where factor k is w^(k·(p−1)). */
    public List<Element> frobenius(List<Element> a, List<Element> factors) {
        return zip(a.stream().map(Element::conjugate).toList(), factors, fp2::multiply);
    }

    /** The element whose product with a is in Fp2. Dividing it by that product gives the inverse. */
    public List<Element> adjugate(List<Element> a) {
        List<Element> norm = even(multiply(a, conjugate(a)));
        Element c0 = norm.get(0);
        Element c1 = norm.get(1);
        Element c2 = norm.get(2);
        List<Element> adjugate = List.of(
                fp2.subtract(fp2.square(c0), timesXi(fp2.multiply(c1, c2))),
                fp2.subtract(timesXi(fp2.square(c2)), fp2.multiply(c0, c1)),
                fp2.subtract(fp2.square(c1), fp2.multiply(c0, c2)));
        return join(multiplyHalves(even(a), adjugate), multiplyHalves(odd(conjugate(a)), adjugate));
    }

    /** Karatsuba in Fp6: six products. */
    private List<Element> multiplyHalves(List<Element> a, List<Element> b) {
        List<Element> p = zip(a, b, fp2::multiply);
        BiFunction<Integer, Integer, Element> cross = (i, j) -> fp2.subtract(
                fp2.multiply(fp2.add(a.get(i), a.get(j)), fp2.add(b.get(i), b.get(j))), fp2.add(p.get(i), p.get(j)));
        return List.of(
                fp2.add(p.get(0), timesXi(cross.apply(1, 2))),
                fp2.add(cross.apply(0, 1), timesXi(p.get(2))),
                fp2.add(cross.apply(0, 2), p.get(1)));
    }

    private List<Element> timesV(List<Element> half) {
        return List.of(timesXi(half.get(2)), half.get(0), half.get(1));
    }

    private Element timesXi(Element x) {
        return new Element(x.c0().times(real).sub(x.c1()), x.c1().times(real).add(x.c0()));
    }

    private List<Element> add(List<Element> a, List<Element> b) {
        return zip(a, b, fp2::add);
    }

    private List<Element> subtract(List<Element> a, List<Element> b) {
        return zip(a, b, fp2::subtract);
    }

    private static List<Element> even(List<Element> a) {
        return List.of(a.get(0), a.get(2), a.get(4));
    }

    private static List<Element> odd(List<Element> a) {
        return List.of(a.get(1), a.get(3), a.get(5));
    }

    private static List<Element> join(List<Element> even, List<Element> odd) {
        return IntStream.range(0, DEGREE)
                .mapToObj(k -> (k % 2 == 0 ? even : odd).get(k / 2))
                .toList();
    }

    private static List<Element> zip(List<Element> a, List<Element> b, BinaryOperator<Element> operation) {
        return IntStream.range(0, a.size())
                .mapToObj(k -> operation.apply(a.get(k), b.get(k)))
                .toList();
    }
}
