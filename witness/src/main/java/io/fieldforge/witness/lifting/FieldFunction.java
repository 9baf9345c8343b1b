package io.fieldforge.witness.lifting;

import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The functions of circom's field library that circuits call. Each takes addresses, of which the first is for the result, if that is an element. */
public enum FieldFunction {
    COPY_WORDS(0),
    ZERO_WORDS(1),
    COPY(33),
    IS_TRUE(35),
    NORMALISE(39),
    NEGATE(41),
    TO_INT(43),
    ADD(44),
    SUBTRACT(45),
    ARE_EQUAL(46),
    EQUAL(48),
    NOT_EQUAL(49),
    GREATER(50),
    GREATER_OR_EQUAL(51),
    LESS(52),
    LESS_OR_EQUAL(53),
    MULTIPLY(54),
    QUOTIENT(55),
    REMAINDER(56),
    DIVIDE(58),
    POWER(59),
    SHIFT_LEFT(68),
    SHIFT_RIGHT(69),
    AND(71),
    OR(73),
    XOR(75),
    COMPLEMENT(77),
    LOGICAL_AND(78),
    LOGICAL_OR(79),
    LOGICAL_NOT(80);

    private static final Map<Integer, FieldFunction> BY_POSITION =
            Stream.of(values()).collect(Collectors.toMap(function -> function.position, function -> function));

    private final int position;

    FieldFunction(int position) {
        this.position = position;
    }

    /** The function at that place in the library, unless it is one of the library's own helpers. */
    static Optional<FieldFunction> at(int position) {
        return Optional.ofNullable(BY_POSITION.get(position));
    }
}
