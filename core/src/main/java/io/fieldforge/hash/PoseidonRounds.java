package io.fieldforge.hash;

import io.fieldforge.algebra.PrimeField;
import io.fieldforge.internal.compiler.ir.formula.FieldType;
import io.fieldforge.internal.compiler.ir.formula.Formula;
import io.fieldforge.internal.compiler.ir.formula.Rounds;
import io.fieldforge.internal.compiler.ir.formula.Term;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Gatherers;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The rounds of Poseidon (Grassi et al., 2019) and Poseidon2 (Grassi, Khovratovich and Schofnegger, 2023), for every back end. */
final class PoseidonRounds {
    /** So many S-boxes go step by step together, so that a processor has independent products at hand. */
    private static final int SIDE_BY_SIDE = 4;

    /** Up to here, sums are cheaper than a product. */
    private static final int MAX_SMALL_FACTOR = 4;

    private final FieldType type;
    private final int width;
    private final int degree;

    /** The S-box is the power {@code degree}. */
    PoseidonRounds(PrimeField field, int width, int degree) {
        this.type = new FieldType.Prime(field.modulus());
        this.width = width;
        this.degree = degree;
    }

    /** Every round adds a constant to every element, and ends with the matrix. */
    Rounds poseidon(int fullRounds, List<BigInteger> constants, List<List<BigInteger>> matrix) {
        UnaryOperator<List<Term>> mix = state -> matrix.stream()
                .map(row -> sum(IntStream.range(0, width)
                        .mapToObj(j -> scaled(state.get(j), row.get(j)))
                        .toList()))
                .toList();
        return new Rounds(width, sandwich(fullRounds, constants, round(width, width, mix), round(width, 1, mix)));
    }

    /** A partial round has one constant, and its matrix is all ones plus the diagonal. */
    Rounds poseidon2(int fullRounds, List<BigInteger> constants, List<BigInteger> diagonal) {
        UnaryOperator<List<Term>> mixInside = state -> {
            // The first element comes last, as it is the one that the S-box holds up.
            Term sum = sum(state.subList(1, width)).add(state.getFirst());
            return IntStream.range(0, width)
                    .mapToObj(i -> sum.add(scaled(state.get(i), diagonal.get(i))))
                    .toList();
        };
        List<Rounds.Phase> phases =
                new ArrayList<>(List.of(new Rounds.Phase(round(0, 0, this::mixOutside), List.of(List.of()))));
        phases.addAll(sandwich(fullRounds, constants, round(width, width, this::mixOutside), round(1, 1, mixInside)));
        return new Rounds(width, phases);
    }

    /** Half of the full rounds, as many partial ones as there are constants for, and the other half. */
    private List<Rounds.Phase> sandwich(int fullRounds, List<BigInteger> constants, Formula full, Formula partial) {
        int first = fullRounds / 2 * width;
        int last = constants.size() - first;
        return List.of(
                phase(full, constants.subList(0, first)),
                phase(partial, constants.subList(first, last)),
                phase(full, constants.subList(last, constants.size())));
    }

    private Rounds.Phase phase(Formula round, List<BigInteger> constants) {
        return new Rounds.Phase(
                round,
                constants.stream()
                        .gather(Gatherers.windowFixed(round.inputs() - width))
                        .toList());
    }

    /** Adds constants to the first elements, puts the first few through the S-box, and mixes all. */
    private Formula round(int constants, int boxes, UnaryOperator<List<Term>> mix) {
        return Formula.of(type, width + constants, in -> {
            IntFunction<Term> shifted = i -> i < constants ? in.get(i).add(in.get(width + i)) : in.get(i);
            List<Term> state = new ArrayList<>();
            for (int i = 0; i < boxes; i += SIDE_BY_SIDE) {
                state.addAll(powers(
                        IntStream.range(i, Math.min(boxes, i + SIDE_BY_SIDE))
                                .mapToObj(shifted)
                                .toList(),
                        degree));
            }
            IntStream.range(boxes, width).mapToObj(shifted).forEach(state::add);
            return mix.apply(state);
        });
    }

    /** x^n is x^⌈n/2⌉ · x^⌊n/2⌋, which makes the chain of products short. The formula has each power once. */
    private static List<Term> powers(List<Term> bases, int exponent) {
        if (exponent == 1) {
            return bases;
        }
        List<Term> low = powers(bases, exponent / 2);
        List<Term> high = powers(bases, exponent - exponent / 2);
        return IntStream.range(0, bases.size())
                .mapToObj(i -> low.get(i).mul(high.get(i)))
                .toList();
    }

    /** Each four go through the circulant matrix (2, 3, 1, 1). Then each element gets the sum of those at its place in every four. */
    private List<Term> mixOutside(List<Term> state) {
        int places = width < 4 ? 1 : 4;
        List<Term> mixed = width < 4
                ? state
                : state.stream()
                        .gather(Gatherers.windowFixed(4))
                        .flatMap(PoseidonRounds::mixFour)
                        .toList();
        IntFunction<Term> sumAt = place -> sum(IntStream.range(0, width / places)
                .mapToObj(k -> mixed.get(k * places + place))
                .toList());
        return IntStream.range(0, width)
                .mapToObj(i -> mixed.get(i).add(sumAt.apply(i % places)))
                .toList();
    }

    private static Stream<Term> mixFour(List<Term> x) {
        Term front = x.get(0).add(x.get(1));
        Term back = x.get(2).add(x.get(3));
        Term withSecond = front.add(back).add(x.get(1));
        Term withFourth = front.add(back).add(x.get(3));
        return Stream.of(
                withSecond.add(front),
                withSecond.add(x.get(2).doubled()),
                withFourth.add(back),
                withFourth.add(x.get(0).doubled()));
    }

    private Term scaled(Term value, BigInteger factor) {
        BigInteger magnitude = factor.min(type.modulus().subtract(factor));
        if (magnitude.signum() == 0 || magnitude.compareTo(BigInteger.valueOf(MAX_SMALL_FACTOR)) > 0) {
            return value.mul(value.builder().constant(factor));
        }
        Term multiple = value.times(magnitude.intValue());
        return magnitude.equals(factor) ? multiple : multiple.neg();
    }

    /** As a tree, so that no addition waits for all before it. */
    private static Term sum(List<Term> terms) {
        int half = terms.size() / 2;
        return half == 0 ? terms.getFirst() : sum(terms.subList(0, half)).add(sum(terms.subList(half, terms.size())));
    }
}
