package io.fieldforge.benchmarks.survey;

import io.fieldforge.algebra.Domain;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.compute.Evaluation;
import io.fieldforge.compute.Expression;
import io.fieldforge.compute.FieldVector;
import io.fieldforge.compute.Ordering;
import io.fieldforge.compute.SparseMatrix;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;

/** Arithmetic on vectors of elements. */
final class VectorCalls {
    private static final int COUNTERS = 1 << 16;
    /** A width that traces have, and vector registers do not. */
    static final int ODD_ROW = 13;

    private static final Expression GATE = Expression.parse("a * b + c * a[1] + x");
    private static final Expression SCALED = Expression.parameter("c").mul(Expression.column("a"));

    private VectorCalls() {}

    static void elementWise(Sample s) {
        FieldVector a = s.vector(s.field, 1);
        FieldVector b = s.vector(s.field, 2);
        FieldVector base = s.vector(s.field.primeField(), 3);
        FieldVector w = a.copy();
        FieldVector batch = s.batch(s.field, 4);
        FieldVector row = b.slice(0, Math.min(s.rowLength, 16));
        FieldElement c = s.element(5);
        s.add("add", s.each(0, 3), () -> a.add(b));
        s.add("sub", s.each(0, 3), () -> a.sub(b));
        s.add("mul", s.each(1, 3), () -> a.mul(b));
        s.add("div", s.each(4, 6), () -> a.div(b));
        s.addInPlace("addInPlace", s.each(0, 3), a, w, v -> v.addInPlace(b));
        s.addInPlace("subInPlace", s.each(0, 3), a, w, v -> v.subInPlace(b));
        s.addInPlace("mulInPlace", s.each(1, 3), a, w, v -> v.mulInPlace(b));
        s.addInPlace("divInPlace", s.each(4, 6), a, w, v -> v.divInPlace(b));
        s.add("add/scalar", s.each(0, 2), () -> a.add(c));
        s.add("sub/scalar", s.each(0, 2), () -> a.sub(c));
        s.add("mul/scalar", s.each(1, 2), () -> a.mul(c));
        s.add("div/scalar", s.each(1, 2), () -> a.div(c));
        s.addInPlace("addInPlace/scalar", s.each(0, 2), a, w, v -> v.addInPlace(c));
        s.addInPlace("subInPlace/scalar", s.each(0, 2), a, w, v -> v.subInPlace(c));
        s.addInPlace("mulInPlace/scalar", s.each(1, 2), a, w, v -> v.mulInPlace(c));
        s.addInPlace("divInPlace/scalar", s.each(1, 2), a, w, v -> v.divInPlace(c));
        s.add("neg", s.each(0, 2), a::neg);
        s.addInPlace("negInPlace", s.each(0, 2), a, w, FieldVector::negInPlace);
        s.addInPlace("addScaledInPlace", s.each(1, 3), a, w, v -> v.addScaledInPlace(b, c));
        s.add(
                "outer",
                s.each(1, 1),
                () -> batch.slice(0, batch.length() / row.length()).outer(row));
        FieldVector rows = batch.copy();
        s.addInPlace("addRowsInPlace", s.each(0, 2), batch, rows, v -> v.addRowsInPlace(row));
        s.add("mulRows", s.each(1, 2), () -> batch.mulRows(row));
        s.add("inverse", s.each(3, 5), a::inverse);
        s.add("inverseOrZero", s.each(3, 5), a::inverseOrZero);
        s.addInPlace("inverseInPlace", s.each(3, 5), a, w, FieldVector::inverseInPlace);
        s.add("lift", s.each(0, 1 + 1.0 / s.field.degree()), () -> base.lift(s.field));
        s.add("mul/mixed", s.each(1.0 / s.field.degree(), 2 + 1.0 / s.field.degree()), () -> a.mul(base));
        s.add("div/mixed", s.each(4.0 / s.field.degree(), 2 + 4.0 / s.field.degree()), () -> a.div(base));
        s.add("add/mixed", s.each(0, 2 + 1.0 / s.field.degree()), () -> a.add(base));
        s.add(
                "innerProduct/mixed",
                s.each(1.0 / s.field.degree(), 1 + 1.0 / s.field.degree()),
                () -> a.innerProduct(base));
        s.addInPlace(
                "addScaledInPlace/mixed",
                s.each(1.0 / s.field.degree(), 2 + 1.0 / s.field.degree()),
                a,
                w,
                v -> v.addScaledInPlace(base, c));
        s.add("powers", s.each(1, 1), () -> s.scope.powers(c, c, s.length));
        // Drawing the bits takes about as long as two products.
        s.add("random", s.each(3, 1), () -> s.scope.random(s.field, s.length, 1));
    }

    static void reductions(Sample s) {
        FieldVector a = s.vector(s.field, 1);
        FieldVector b = s.vector(s.field, 2);
        FieldVector batch = s.batch(s.field, 3);
        FieldElement c = s.element(4);
        s.add("sum", s.each(0, 1), a::sum);
        s.add("product", s.each(1, 1), a::product);
        s.add("innerProduct", s.each(1, 2), () -> a.innerProduct(b));
        s.add("rowSums", s.each(0, 1), () -> batch.rowSums(s.rowLength));
        s.add("rowSums/4", s.each(0, 1.25), () -> batch.rowSums(4));
        FieldVector odd = batch.slice(0, batch.length() / ODD_ROW * ODD_ROW);
        s.add("rowSums/odd", s.each(0, 1), () -> odd.rowSums(ODD_ROW));
        // A scan in parallel reads its input twice, and takes two products for each element.
        s.add("prefixSums", s.each(0, 3), a::prefixSums);
        s.add("prefixProducts", s.each(2, 3), a::prefixProducts);
        s.add("exclusivePrefixSums", s.each(0, 3), a::exclusivePrefixSums);
        s.add("exclusivePrefixProducts", s.each(2, 3), a::exclusivePrefixProducts);
        s.add("suffixSums/3", s.each(2, 3), () -> a.suffixSums(c, 3));
        s.add("suffixSums/long", s.each(1, 2), () -> a.suffixSums(c, s.length / 4));
        if (s.field.degree() == 1) {
            int counters = (int) Math.min(COUNTERS, s.length);
            FieldVector small = s.scope.vector(
                    s.field,
                    new Random(1)
                            .ints(s.length, 0, s.size == Size.SKEWED ? 1 : counters)
                            .toArray());
            // An update of a counter touches as much as eight words would.
            s.add(
                    "histogram",
                    s.each(1, 1).plus(new Cost(0, 32.0 * (double) s.length, 0, 0)),
                    () -> small.histogram(counters));
        }
    }

    static void transforms(Sample s) {
        FieldVector a = s.batch(s.field, 1);
        FieldVector w = a.copy();
        Domain domain = Domain.of(s.field, s.rowLength);
        Domain half = Domain.of(s.field, s.rowLength / 2);
        Domain coset = domain.coset(s.field.element(3));
        FieldVector shorter = a.slice(0, a.length() / 2);
        s.add("ntt", s.ntt(), () -> a.ntt(domain));
        s.add("ntt/coset", s.ntt().plus(s.each(1, 0)), () -> a.ntt(coset, Ordering.NATURAL_TO_REVERSED));
        s.add("inverseNtt", s.ntt(), () -> a.inverseNtt(domain));
        s.add("inverseNtt/reversed", s.ntt(), () -> a.inverseNtt(domain, Ordering.REVERSED_TO_NATURAL));
        s.addInPlace("nttInPlace", s.ntt(), a, w, v -> v.nttInPlace(domain));
        s.addInPlace("nttInPlace/reversed", s.ntt(), a, w, v -> v.nttInPlace(domain, Ordering.NATURAL_TO_REVERSED));
        s.addInPlace("inverseNttInPlace", s.ntt(), a, w, v -> v.inverseNttInPlace(domain));
        s.addInPlace(
                "inverseNttInPlace/reversed",
                s.ntt(),
                a,
                w,
                v -> v.inverseNttInPlace(domain, Ordering.REVERSED_TO_NATURAL));
        s.add("paddedNtt", s.ntt(), () -> shorter.paddedNtt(half.size(), domain, Ordering.NATURAL));
        s.add("extend", s.ntt().times(1.5), () -> shorter.extend(half, coset));
    }

    static void expressions(Sample s) {
        FieldVector a = s.batch(s.field, 1).slice(0, Long.highestOneBit(s.length));
        FieldVector b = s.batch(s.field, 2).slice(0, a.length());
        FieldVector w = a.copy();
        FieldElement c = s.element(3);
        Domain domain = Domain.of(s.field, a.length());
        double share = (double) a.length() / (double) s.length;
        Supplier<Evaluation> both = () -> Evaluation.of(List.of(GATE, SCALED))
                .with(Expression.column("a"), a)
                .with("b", b)
                .with("c", c)
                .over(domain)
                .in(s.field);
        s.add(
                "evaluate",
                s.each(3, 3).times(share),
                () -> GATE.with("a", a).with("b", b).with("c", c).over(domain).evaluate());
        s.add("evaluateAll", s.each(4, 4).times(share), () -> both.get().evaluateAll());
        s.add("evaluateAndSum", s.each(4, 3).times(share), () -> both.get().evaluateAndSum(1));
        s.add("sums", s.each(4, 2).times(share), () -> both.get().sums());
        s.add(
                "sum/strided",
                s.each(0.5, 1).times(share),
                () -> SCALED.with("c", c).withStride("a", a, 2).sum());
        s.addInPlace("evaluateInto", s.each(1, 2).times(share), a, w, v -> {
            SCALED.with(Expression.column("a"), v).with("c", c).evaluateInto(List.of(v));
            return v;
        });

        int entries = (int) s.length;
        int[] rows = new Random(1)
                .ints(entries, 0, s.size == Size.SKEWED ? 4 : entries / 4)
                .toArray();
        int[] columns = new Random(2).ints(entries, 0, (int) a.length()).toArray();
        FieldVector values = s.vector(s.field, 4);
        SparseMatrix matrix = SparseMatrix.of(entries / 4, (int) a.length(), rows, columns, values);
        s.add(
                "SparseMatrix.of",
                s.hostValues().plus(s.transfer(16)),
                () -> SparseMatrix.of(entries / 4, (int) a.length(), rows, columns, values));
        s.add("SparseMatrix.mul", s.each(1, 1.25).plus(MoveCalls.scattered(s)), () -> matrix.mul(a));
    }
}
