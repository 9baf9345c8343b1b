package io.fieldforge.checks.cases;

import io.fieldforge.algebra.BinomialField;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.Field;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.algebra.PrimeField;
import io.fieldforge.algebra.QuadraticField;
import io.fieldforge.reference.NaiveField;
import java.io.ByteArrayOutputStream;
import java.math.BigInteger;
import java.util.List;
import java.util.stream.Stream;

/** Carries values between the library and the reference, with bytes that the library's codec has not touched. */
public final class Integers {
    private Integers() {}

    public static byte[] bytes(Field field, List<BigInteger> values, Encoding encoding) {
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

    static List<BigInteger> edges(PrimeField field) {
        BigInteger p = field.modulus();
        return List.of(BigInteger.ZERO, BigInteger.ONE, p.shiftRight(1), p.subtract(BigInteger.ONE));
    }

    public static byte[] join(Stream<byte[]> parts) {
        ByteArrayOutputStream all = new ByteArrayOutputStream();
        parts.forEachOrdered(all::writeBytes);
        return all.toByteArray();
    }

    static NaiveField reference(Field field) {
        FieldElement beta = switch (field) {
            case PrimeField prime -> prime.zero();
            case QuadraticField extension -> extension.nonResidue();
            case BinomialField extension -> extension.nonResidue();
        };
        return new NaiveField(field.primeField().modulus(), field.degree(), beta.toBigInteger());
    }
}
