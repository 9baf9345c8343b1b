package io.fieldforge.cli.files;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.Field;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.algebra.QuadraticField;
import java.util.List;
import java.util.function.Function;

/** Field elements as text: an integer, or c0 and c1. A negative −k means p − k. */
public record ElementSyntax(Field field) {
    public FieldElement parse(List<String> words) {
        List<FieldElement> coefficients = words.stream()
                .map(word -> field.primeField().element(Numbers.parse(word)))
                .toList();
        if (words.size() != field.degree()) {
            throw new InvalidInputException("an element of %s is %s, but here are %s"
                    .formatted(field, field.degree() == 1 ? "one value" : "c0 and c1", words.size()));
        }
        return field instanceof QuadraticField extension
                ? extension.element(coefficients.get(0), coefficients.get(1))
                : coefficients.getFirst();
    }

    /** Gives {@code use} the file's elements in {@link Encoding#BIG_ENDIAN}. */
    public <T> T read(InputFile file, Function<Items, T> use) {
        try (PackedItems elements = new PackedItems(field.byteLength(Encoding.BIG_ENDIAN))) {
            TextItems.read(
                    file,
                    field.degree() == 1,
                    (words, line) -> elements.add(parse(words).toBytes(Encoding.BIG_ENDIAN), line));
            return use.apply(elements.items(file, Encoding.BIG_ENDIAN, null));
        }
    }
}
