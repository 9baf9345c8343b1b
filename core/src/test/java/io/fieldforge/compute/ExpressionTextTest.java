package io.fieldforge.compute;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.SmallFields;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExpressionTextTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
    a - b - 1        | 3
    a - (b - 1)      | 5
    -a^2             | -49
    a * -b + --1     | -20
    2*a^2*b          | 294
    a[1] - a[ -2 ]+b | -3
    (a + b)[2]^0     | 1
    0x10 * a − b     | 109
    a*b*2013265922   | 21
    """)
    void operatorsBindAsInMathematics(String text, long expected) {
        try (Engine engine = Engine.open("cpu");
                Scope scope = engine.scope()) {
            Expression parsed = Expression.parse(text + "+ 0*b");
            for (Expression expression : List.of(parsed, Expression.parse(parsed.toString()))) {
                Evaluation evaluation = expression
                        .with("a", scope.vector(SmallFields.BABY_BEAR, 7, 1, 5, 7, 0))
                        .with("b", SmallFields.BABY_BEAR.element(3));
                assertEquals(expected, evaluation.evaluate().toLongs()[0]);
            }
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
    ""      | 1 | a name, an integer or (, but found the end
    a +     | 4 | the end
    a b     | 3 | found 'b'
    2a      | 2 | found 'a'
    a / b   | 3 | found '/'
    (a      | 3 | expected )
    a[b]    | 3 | a number of rows
    a^-1    | 3 | an exponent
    a^2^3   | 4 | found '^'
    a × b   | 3 | U+00D7
    1.5     | 2 | found '.'
    a^9223372036854775808 | 3 | under 2^63
    """)
    void aMistakeIsNamedWithItsPosition(String text, int position, String cause) {
        String message = refusal(() -> Expression.parse(text));
        assertTrue(message.startsWith("at position " + position + " ") && message.contains(cause), message);
    }

    @Test
    void textPastALimitIsRefused() {
        assertTrue(refusal(() -> Expression.parse("a".repeat(Expression.MAX_TEXT_LENGTH + 1)))
                .contains("characters"));
        assertTrue(refusal(() -> Expression.parse("(".repeat(100_000))).contains("position 257"));
        assertTrue(refusal(() -> Expression.parse("9".repeat(100_000))).contains("digits"));
    }

    @Test
    void longChainsNeedNoStackAndSharedNodesCannotExplode() {
        try (Engine engine = Engine.open("cpu");
                Scope scope = engine.scope()) {
            FieldVector a = scope.vector(SmallFields.GOLDILOCKS, 3);
            Expression chain = Expression.parse("-".repeat(50_000) + "a" + "+a".repeat(50_000));
            assertEquals(3 * 50_001, chain.with("a", a).evaluate().toLongs()[0]);
            assertTrue(chain.toString().endsWith("..."));
            Expression doubling = Expression.column("a");
            for (int i = 0; i < 60; i++) {
                doubling = doubling.add(doubling.rotate(1L << i));
            }
            assertTrue(refusal(doubling.with("a", a)::sum).contains("at most"));
        }
    }

    private static String refusal(Executable call) {
        return assertThrows(InvalidInputException.class, call).getMessage();
    }
}
