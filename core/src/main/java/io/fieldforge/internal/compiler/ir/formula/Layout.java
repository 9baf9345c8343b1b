package io.fieldforge.internal.compiler.ir.formula;

import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Where a formula finds its inputs and leaves its results, in each row of up to four operands. A result may lie on an input of the
 * same row that has the same offset, in whichever operand; no other overlap within a row is allowed.
 */
public record Layout(List<Place> inputs, List<Place> outputs) {
    /** An element of a row, counted in elements from the row's start. */
    public record Place(int operand, int offset) {}

    /** The results fill a row of operand 0, and the inputs rows of the given lengths in operands 1, 2 and 3. */
    public static Layout of(int outputs, int... inputLengths) {
        return new Layout(
                IntStream.range(0, inputLengths.length)
                        .boxed()
                        .flatMap(i -> row(i + 1, inputLengths[i]).stream())
                        .toList(),
                row(0, outputs));
    }

    /** The first {@code length} elements of a row. */
    public static List<Place> row(int operand, int length) {
        return IntStream.range(0, length)
                .mapToObj(offset -> new Place(operand, offset))
                .toList();
    }

    /** The layout of the {@link Formula#lowered} formula. */
    public Layout lowered(int degree) {
        UnaryOperator<List<Place>> split = places -> places.stream()
                .flatMap(place ->
                        IntStream.range(0, degree).mapToObj(k -> new Place(place.operand, place.offset * degree + k)))
                .toList();
        return degree == 1 ? this : new Layout(split.apply(inputs), split.apply(outputs));
    }

    /** The number of operands. */
    public int operands() {
        return Stream.concat(inputs.stream(), outputs.stream())
                        .mapToInt(Place::operand)
                        .max()
                        .orElse(0)
                + 1;
    }

    /** How many elements of a row of that operand are used, gaps included. */
    public int extent(int operand) {
        return Stream.concat(inputs.stream(), outputs.stream())
                        .filter(place -> place.operand == operand)
                        .mapToInt(Place::offset)
                        .max()
                        .orElse(-1)
                + 1;
    }
}
