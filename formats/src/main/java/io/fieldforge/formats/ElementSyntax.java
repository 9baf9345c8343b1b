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
        List<FieldElement> coefficients = words.stream()
                .map(word -> field.primeField().element(Numbers.parse(word)))
                .toList();
        if (words.size() != field.degree()) {
            String wanted = switch (field.degree()) {
                case 1 -> "one value";
                case 2 -> "c0 and c1";
                default -> field.degree() + " coefficients";
            };
            throw new InvalidInputException(
                    "an element of %s is %s, but here are %s".formatted(field, wanted, words.size()));
        }
        return field.fromCoefficients(coefficients);
    }

    /** Gives {@code use} the file's elements in {@link Encoding#BIG_ENDIAN}. It may be a table with that many of them in each row. */
    public <T> T read(InputFile file, int columns, Function<Items, T> use) {
        int degree = field.degree();
        int rowWords = Math.clamp((long) columns * degree, degree, Integer.MAX_VALUE);
        WordEncoder encoder = new WordEncoder(field.primeField());
        try (PackedItems elements = new PackedItems(file, field.byteLength(Encoding.BIG_ENDIAN))) {
            TextItems.readTable(file, degree == 1, rowWords, (words, line) -> {
                int step = words.size() == rowWords ? degree : words.size();
                int at = 0;
                do {
                    elements.add(bytesOf(words.subList(at, at + step), encoder), line);
                    at += step;
                } while (at < words.size());
            });
            return use.apply(elements.items(Encoding.BIG_ENDIAN, null));
        }
    }

    private byte[] bytesOf(List<String> words, WordEncoder encoder) {
        if (field.degree() > 1 || words.size() != 1) {
            return parse(words).toBytes(Encoding.BIG_ENDIAN);
        }
        byte[] bytes = new byte[encoder.size()];
        encoder.write(words.getFirst(), () -> Numbers.quoted(words.getFirst()), bytes, 0);
        return bytes;
    }
}
