package io.fieldforge.formats;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.Field;
import io.fieldforge.algebra.FieldElement;
import java.util.List;
import java.util.function.Function;

/** Field elements as text: an integer, or its coefficients, lowest first. A negative −k means p − k. */
public record ElementSyntax(Field field) {
    /**
     * Returns the element with these coefficients.
     *
     * @throws InvalidInputException if they are no integers, of another number, or past the modulus
     */
    public FieldElement parse(List<String> words) {
        if (words.size() != field.degree()) {
            throw wrongCount(words);
        }
        return field.fromCoefficients(coefficients(words));
    }

    /** Gives {@code use} the file's elements in {@link Encoding#BIG_ENDIAN}. It may be a table with that many of them in each row. */
    public <T> T read(InputFile file, int columns, Function<Items, T> use) {
        int degree = field.degree();
        int rowWords = Math.clamp((long) columns * degree, degree, Integer.MAX_VALUE);
        WordEncoder encoder = new WordEncoder(field.primeField());
        PackedItems.Encoder elementsOf = (words, target, at) -> {
            if (words.size() != degree && words.size() != rowWords) {
                throw wrongCount(words);
            }
            encoder.write(words, target, at);
        };
        try (PackedItems elements = new PackedItems(file, field.byteLength(Encoding.BIG_ENDIAN), elementsOf)) {
            elements.fill(() -> TextItems.readTable(
                    file, degree == 1, rowWords, (words, line) -> elements.add(words, words.size() / degree, line)));
            return use.apply(elements.items(Encoding.BIG_ENDIAN, null));
        }
    }

    private List<FieldElement> coefficients(List<String> words) {
        return words.stream()
                .map(word -> field.primeField().element(Numbers.parse(word)))
                .toList();
    }

    /** A word that is no coefficient, as in a header, is refused first, since that says more. */
    private InvalidInputException wrongCount(List<String> words) {
        String wanted = switch (field.degree()) {
            case 1 -> "one value";
            case 2 -> "c0 and c1";
            default -> field.degree() + " coefficients";
        };
        return new InvalidInputException("an element of %s is %s, but here are %s"
                .formatted(field, wanted, coefficients(words).size()));
    }
}
