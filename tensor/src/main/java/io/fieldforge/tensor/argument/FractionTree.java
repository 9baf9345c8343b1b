package io.fieldforge.tensor.argument;

import io.fieldforge.algebra.FieldElement;
import io.fieldforge.compute.Evaluation;
import io.fieldforge.compute.Expression;
import io.fieldforge.compute.FieldVector;
import io.fieldforge.poly.Multilinear;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The prover's side of a {@link FractionSum}: fractions p/q, added in pairs, layer upon layer. Fraction i of a layer is the sum of fraction i of each
 * half of the layer below. The leaves may have no numerators, which are then all 1.
 */
final class FractionTree implements AutoCloseable {
    private static final List<Expression> SUM =
            List.of(Expression.parse("p0 * q1 + p1 * q0"), Expression.parse("q0 * q1"));
    private static final List<Expression> SUM_OF_UNITS =
            List.of(Expression.parse("q0 + q1"), Expression.parse("q0 * q1"));

    /** From the top down. Each vector holds a layer's numerators, if it has any, and then its denominators. */
    private final Deque<FieldVector> layers = new ArrayDeque<>();

    /** The fractions of the layer that is being made or used. */
    private long length;

    private @Nullable FieldVector inUse;

    /** Takes over the vector of leaves, and adds them up until {@code top} fractions are left. */
    FractionTree(FieldVector fractions, long leaves, long top) {

        layers.push(fractions);
        for (length = leaves; length > top; length /= 2) {
            List<FieldVector> parts = halves(layers.getFirst());
            List<String> names =
                    FractionSum.TABLES.subList(FractionSum.TABLES.size() - parts.size(), FractionSum.TABLES.size());
            Evaluation sums = Evaluation.of(parts.size() == 2 ? SUM_OF_UNITS : SUM);
            IntStream.range(0, parts.size()).forEach(i -> sums.with(names.get(i), parts.get(i)));
            layers.push(sums.evaluate());
        }
    }

    /** The top layer, as it is stored. It comes first. */
    List<FieldElement> top() {
        return next().toList();
    }

    /** The tables of the sumcheck that goes from a point of the last layer to the one below. */
    List<Multilinear> descend(List<FieldElement> point) {
        length *= 2;
        FieldVector layer = next();
        return Stream.concat(
                        Stream.of(Multilinear.eq(layer.scope(), layer.field(), point)),
                        halves(layer).stream().map(Multilinear::of))
                .toList();
    }

    @Override
    public void close() {
        layers.forEach(FieldVector::close);
        if (inUse != null) {
            inUse.close();
        }
    }

    private FieldVector next() {
        if (inUse != null) {
            inUse.close();
        }
        inUse = layers.pop();
        return inUse;
    }

    private List<FieldVector> halves(FieldVector layer) {
        long half = length / 2;
        return LongStream.range(0, layer.length() / half)
                .mapToObj(i -> layer.slice(i * half, (i + 1) * half))
                .toList();
    }
}
