package io.fieldforge.hot;

import io.fieldforge.algebra.BinomialField;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.Field;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.algebra.QuadraticField;
import io.fieldforge.reference.NaiveField;
import java.math.BigInteger;
import java.util.List;

/** Carries values between the library and the reference, with bytes that the library's codec has not touched. */
final class Integers {
    private Integers() {}

    static byte[] bytes(Field field, List<BigInteger> values, Encoding encoding) {
        int each = Math.ceilDiv(field.primeField().bits(), Byte.SIZE);
        byte[] bytes = new byte[each * values.size()];
        for (int i = 0; i < values.size(); i++) {
            byte[] digits = values.get(i).toByteArray();
            for (int place = 0; place < Math.min(each, digits.length); place++) {
                int at = encoding == Encoding.BIG_ENDIAN ? each - 1 - place : place;
                bytes[i * each + at] = digits[digits.length - 1 - place];
            }
        }
        return bytes;
    }

    static List<BigInteger> of(List<FieldElement> elements) {
        return elements.stream()
                .flatMap(element -> element.coefficients().stream())
                .map(FieldElement::toBigInteger)
                .toList();
    }

    static NaiveField reference(Field field) {
        BigInteger beta = BigInteger.ZERO;
        if (field instanceof QuadraticField extension) {
            beta = extension.nonResidue().toBigInteger();
        } else if (field.degree() > 2) {
            beta = ((BinomialField) field).nonResidue().toBigInteger();
        }
        return new NaiveField(field.primeField().modulus(), field.degree(), beta);
    }
}
