package io.fieldforge.poly;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Field;
import io.fieldforge.algebra.FieldElement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;

/** Lagrange's basis for a few points, on the host. */
final class Interpolation {
    private final Field field;
    private final List<List<FieldElement>> basis;

    Interpolation(List<FieldElement> xs) {
        if (xs.isEmpty() || Set.copyOf(xs).size() < xs.size()) {
            throw needsDistinctPoints();
        }
        field = xs.getFirst().field();
        List<FieldElement> vanishing = new ArrayList<>(List.of(field.one()));
        for (FieldElement x : xs) {
            vanishing.addFirst(field.zero());
            for (int i = 0; i + 1 < vanishing.size(); i++) {
                vanishing.set(i, vanishing.get(i).sub(x.mul(vanishing.get(i + 1))));
            }
        }
        basis = xs.stream().map(x -> oneAt(x, vanishing)).toList();
    }

    Polynomial through(List<FieldElement> ys) {
        requireOneEach(basis.size(), ys.size());
        List<FieldElement> sum = new ArrayList<>(Collections.nCopies(ys.size(), field.zero()));
        for (int point = 0; point < ys.size(); point++) {
            for (int i = 0; i < ys.size(); i++) {
                sum.set(i, sum.get(i).add(basis.get(point).get(i).mul(ys.get(point))));
            }
        }
        return Polynomial.of(field, sum);
    }

    static InvalidInputException needsDistinctPoints() {
        return new InvalidInputException("interpolation needs at least one point, and no x twice");
    }

    static void requireOneEach(long xs, long ys) {
        if (xs != ys) {
            throw new InvalidInputException("there are " + xs + " xs and " + ys + " ys");
        }
    }

    /** vanishing/(X − x), scaled to be 1 at x. */
    private List<FieldElement> oneAt(FieldElement x, List<FieldElement> vanishing) {
        List<FieldElement> highestFirst = new ArrayList<>();
        FieldElement coefficient = field.zero();
        FieldElement value = field.zero();
        for (int i = vanishing.size() - 1; i > 0; i--) {
            coefficient = coefficient.mul(x).add(vanishing.get(i));
            highestFirst.add(coefficient);
            value = value.mul(x).add(coefficient);
        }
        return highestFirst.reversed().stream().map(value.inverse()::mul).toList();
    }
}
