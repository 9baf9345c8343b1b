package io.fieldforge.poly;

import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.Field;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.algebra.PrimeField;
import io.fieldforge.algebra.SmallFields;
import io.fieldforge.compute.Engine;
import io.fieldforge.compute.FieldVector;
import io.fieldforge.compute.IntegerVector;
import io.fieldforge.compute.Scope;
import java.util.stream.IntStream;

/**
 * Multiplies in time n·log n over a field with too few roots of unity, by Kronecker's substitution.
 *
 * <p>An element is a polynomial in 2^16, whose coefficients are its digits. With enough zeros behind each element's digits, one product over the
 * integers gives all the sums of their products, each in a slot of its own. That product is taken in Goldilocks, which has the roots. It is
 * exact, since a transform there has at most 2^32 slots, so that a sum has at most 2^30 terms of under 2^32.
 */
final class Kronecker {
    private static final PrimeField CARRIER = SmallFields.GOLDILOCKS;
    /** On a CPU, Karatsuba's method is quicker until a row has so many coefficients in all, and so many for each slot of an element. */
    private static final int MIN_LENGTH = 256;

    private static final int MIN_LENGTH_PER_SLOT = 16;
    /** What a slot of a factor takes at the peak, if the transforms have to be twice as long as the product. */
    private static final int BYTES_PER_SLOT = 128;
    /** More rows than have so many slots go in turns, to bound memory. */
    private static final long MAX_BATCH_SLOTS = 1 << 22;

    private final Field field;
    /** Of one element of the prime field. Its product with another has twice the slots. */
    private final int digits;
    /** The powers of an extension's generator that a product has before it is reduced. */
    private final int powers;

    Kronecker(Field field) {
        this.field = field;
        digits = field.primeField().byteLength(Encoding.MONTGOMERY) * Byte.SIZE / FieldVector.DIGIT_BITS;
        powers = 2 * field.degree() - 1;
    }

    /** Whether this is the quicker way for rows of that length, and has the memory for one. */
    boolean suits(Engine engine, long n) {
        return n >= Math.max(MIN_LENGTH, MIN_LENGTH_PER_SLOT * slots())
                && Multiplication.hasDomainFor(CARRIER, 2 * n * slots())
                && n * slots() <= roomForSlots(engine);
    }

    /** As {@link Multiplication#rowProducts}. */
    FieldVector rowProducts(FieldVector a, FieldVector b, long n) {
        Scope scope = a.scope();
        scope.engine().prepare(CARRIER);
        FieldVector products = scope.zeros(field, 2 * a.length());
        long step = Math.max(1, Math.min(MAX_BATCH_SLOTS, roomForSlots(scope.engine())) / (n * slots())) * n;
        for (long from = 0; from < a.length(); from += step) {
            long to = Math.min(a.length(), from + step);
            FieldVector left = a.slice(from, to);
            FieldVector right = b.slice(from, to).in(scope);
            FieldVector target = products.slice(2 * from, 2 * to);
            scope.tidy(() -> {
                target.setInPlace(
                        joined(scope.tidy(() -> Multiplication.rowProducts(spread(left), spread(right), n * slots()))));
            });
        }
        return products;
    }

    /** Half of the free memory is left to the caller. */
    private static long roomForSlots(Engine engine) {
        return (engine.memoryBudget() - engine.memoryInUse()) / 2 / BYTES_PER_SLOT;
    }

    private long slots() {
        return 2L * digits * powers;
    }

    private FieldVector spread(FieldVector elements) {
        return elements.scope().tidy(() -> {
            IntegerVector padded = elements.toDigits().extendRows(digits, 2L * digits);
            if (field.degree() > 1) {
                padded = padded.extendRows(2L * digits * field.degree(), slots());
            }
            return padded.toField(CARRIER);
        });
    }

    /** Puts 2^16, and an extension's generator, in the place of their variables. */
    private FieldVector joined(FieldVector slots) {
        Scope scope = slots.scope();
        PrimeField prime = field.primeField();
        long count = slots.length() / (2L * digits);
        IntegerVector sums = scope.tidy(() -> slots.toIntegers().transpose(count, 2L * digits));
        FieldVector coefficients = sums.combineRows(
                scope.powers(prime.one(), prime.element(1 << FieldVector.DIGIT_BITS), 2L * digits), count);
        if (field.degree() == 1) {
            return coefficients;
        }
        FieldElement generator = field.fromCoefficients(IntStream.range(0, field.degree())
                .mapToObj(i -> i == 1 ? prime.one() : prime.zero())
                .toList());
        return Polynomial.evaluateRows(coefficients.lift(field), scope.powers(generator, field.one(), count / powers));
    }
}
