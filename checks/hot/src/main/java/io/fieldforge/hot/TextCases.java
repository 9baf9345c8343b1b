package io.fieldforge.hot;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.fieldforge.algebra.Bls12381;
import io.fieldforge.algebra.Bn254;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.PrimeField;
import io.fieldforge.algebra.Secp256k1;
import io.fieldforge.algebra.SmallFields;
import io.fieldforge.checks.cases.Case;
import io.fieldforge.formats.ElementSyntax;
import io.fieldforge.formats.InputFile;
import io.fieldforge.formats.VectorWriter;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.MemorySegment;
import java.math.BigInteger;
import java.util.List;
import java.util.stream.Collectors;

/** Elements that are read from decimal or hex and printed again, against BigInteger's own digits. */
final class TextCases {
    private static final List<PrimeField> FIELDS =
            List.of(SmallFields.KOALA_BEAR, SmallFields.GOLDILOCKS, Bn254.FR, Secp256k1.FP, Bls12381.FP);

    private TextCases() {}

    static void readAndPrint(Case one) {
        PrimeField field = FIELDS.get(one.random().nextInt(FIELDS.size()));
        List<BigInteger> values = one.integers(field, one.size(2000));
        String text = values.stream()
                .map(value -> one.random().nextBoolean() ? value.toString() : "0x" + value.toString(16))
                .collect(Collectors.joining("\n"));
        String line = "0x%0" + 2 * field.byteLength(Encoding.BIG_ENDIAN) + "x\n";
        InputFile file = InputFile.of("values", new ByteArrayInputStream(text.getBytes(US_ASCII)));
        one.expect(
                "elements as text",
                values.stream().map(line::formatted).collect(Collectors.joining()),
                new ElementSyntax(field).read(file, 1, items -> print(field, items.bytes())));
    }

    private static String print(PrimeField field, MemorySegment elements) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        try {
            VectorWriter.elements(field, elements, false, out);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return out.toString(US_ASCII);
    }
}
