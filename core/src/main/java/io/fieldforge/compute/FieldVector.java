package io.fieldforge.compute;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Domain;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.Field;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.internal.backend.FieldOps;
import io.fieldforge.internal.backend.FieldOps.Operation;
import io.fieldforge.internal.backend.Moves;
import io.fieldforge.internal.backend.Signedness;
import io.fieldforge.internal.backend.Transform;
import io.fieldforge.internal.compute.Call;
import io.fieldforge.internal.compute.FieldTransfer;
import io.fieldforge.internal.compute.Operands;
import io.fieldforge.internal.compute.Region;
import io.fieldforge.internal.driver.HostBytes;
import io.fieldforge.internal.driver.Span;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * Elements of one field on a device. Operands must be over the same field, or for arithmetic over an extension and its prime
 * field (see {@link #lift}). Unless a method says otherwise they are of the same length; they may be this vector, or overlap it.
 *
 * {@snippet :
 * Domain domain = Domain.of(Bn254.FR, 4);
 * FieldVector values = scope.vector(Bn254.FR, 1, 2, 0, 0).ntt(domain);
 * long[] square = values.mulInPlace(values).inverseNttInPlace(domain).toLongs(); // 1, 4, 4, 0
 * }
 */
public final class FieldVector extends DeviceVector<FieldVector> {
    /** The bits in each of the {@link #toDigits digits}. */
    public static final int DIGIT_BITS = Character.SIZE;

    private static final long MAX_COUNTED = (1L << Integer.SIZE) - 1;

    private final Field field;

    FieldVector(Field field, Region region) {
        super(region);
        this.field = field;
    }

    /** Returns the field of the elements. */
    public Field field() {
        return field;
    }

    /**
     * Returns these elements of a prime field as elements of an extension of it, in a new vector. Arithmetic and transforms do this by
     * themselves where their operands are of both fields, unless the result would have to be in place in the prime field.
     *
     * @throws InvalidInputException if this vector is not over that field's prime field
     */
    public FieldVector lift(Field extension) {
        Operands.requireSame(extension.primeField(), field);
        return new FieldVector(
                extension,
                region().call(call -> call.result(
                        length(),
                        extension.byteLength(Encoding.MONTGOMERY),
                        out -> new FieldTransfer(call, extension).lift(out, call.read(region())))));
    }

    /** Returns a view of the elements' coefficients in the prime field: those of the first element, then of the second, and so on. */
    public FieldVector coefficients() {
        return new FieldVector(
                field.primeField(), region().view(region().span().split(region().itemBytes() / field.degree())));
    }

    /**
     * Returns one element, which takes a trip to the host.
     *
     * @param index the index, from 0
     * @throws IndexOutOfBoundsException if the index is not within the vector
     */
    public FieldElement get(long index) {
        return slice(index, index + 1).toList().getFirst();
    }

    /** Returns all elements, as host values. */
    public List<FieldElement> toList() {
        return region().query(call -> new FieldTransfer(call, field).toList(call.read(region())));
    }

    /** Returns all elements, encoded one after another. */
    public byte[] toBytes(Encoding encoding) {
        byte[] bytes = Operands.newBytes(length(), field.byteLength(encoding));
        copyTo(MemorySegment.ofArray(bytes), encoding);
        return bytes;
    }

    /**
     * Writes all elements to a segment of exactly their size.
     *
     * @throws InvalidInputException if the segment has another size
     */
    public void copyTo(MemorySegment target, Encoding encoding) {
        Operands.requireSameLength(length() * field.byteLength(encoding), target.byteSize());
        copyTo(List.of(target), encoding);
    }

    /**
     * Writes all elements to several segments, filling each in turn. That spares cutting one long array up.
     *
     * @throws InvalidInputException if a segment ends within an element, or together they have another size than the elements
     */
    public void copyTo(List<MemorySegment> targets, Encoding encoding) {
        HostBytes bytes = Operands.ofElements(targets, field, encoding);
        Operands.requireSameLength(length() * field.byteLength(encoding), bytes.size());
        region().inspect(call -> new FieldTransfer(call, field).download(bytes, call.read(region()), encoding));
    }

    /**
     * Returns the elements as signed integers, where p − k is −k for k under p/2.
     *
     * @throws ArithmeticException with the index of the first that does not fit
     */
    public long[] toLongs() {
        long[] longs = new long[Math.toIntExact(length())];
        region().inspect(call -> new FieldTransfer(call, field)
                .toIntegers(MemorySegment.ofArray(longs), Long.BYTES, call.read(region())));
        return longs;
    }

    /**
     * Returns the elements as signed ints, as {@link #toLongs} does for longs.
     *
     * @throws ArithmeticException with the index of the first that does not fit
     */
    public int[] toInts() {
        int[] ints = new int[Math.toIntExact(length())];
        region().inspect(call -> new FieldTransfer(call, field)
                .toIntegers(MemorySegment.ofArray(ints), Integer.BYTES, call.read(region())));
        return ints;
    }

    /**
     * Returns what {@link #toLongs} does, but leaves the integers on the device.
     *
     * @throws ArithmeticException with the index of the first that does not fit
     */
    public IntegerVector toIntegers() {
        return new IntegerVector(region().call(call -> call.result(
                length(), Long.BYTES, out -> new FieldTransfer(call, field).toIntegers(out, call.read(region())))));
    }

    /**
     * Returns the digits of each coefficient's integer under p, lowest first, with {@value #DIGIT_BITS} bits in each. A coefficient has
     * two digits in a field of up to 32 bits, and else four for each 64 bits of p, rounded up.
     */
    public IntegerVector toDigits() {
        long digits = length() * field.byteLength(Encoding.MONTGOMERY) * Byte.SIZE / DIGIT_BITS;
        return new IntegerVector(region().call(call -> call.result(
                digits, Integer.BYTES, out -> new FieldTransfer(call, field).toDigits(out, call.read(region())))));
    }

    /**
     * Returns the element-wise sum.
     *
     * @throws InvalidInputException if the other vector has another field or length
     */
    public FieldVector add(FieldVector other) {
        return isBaseOf(other.field)
                ? lifted(other.field, wide -> wide.addInPlace(other))
                : map(combining(Operation.ADD, other));
    }

    /**
     * Adds to this vector, and returns it.
     *
     * @throws InvalidInputException if the other vector has another field or length
     */
    public FieldVector addInPlace(FieldVector other) {
        return mapInPlace(combining(Operation.ADD, other));
    }

    /**
     * Returns the element-wise difference.
     *
     * @throws InvalidInputException if the other vector has another field or length
     */
    public FieldVector sub(FieldVector other) {
        return isBaseOf(other.field)
                ? lifted(other.field, wide -> wide.subInPlace(other))
                : map(combining(Operation.SUBTRACT, other));
    }

    /**
     * Subtracts from this vector, and returns it.
     *
     * @throws InvalidInputException if the other vector has another field or length
     */
    public FieldVector subInPlace(FieldVector other) {
        return mapInPlace(combining(Operation.SUBTRACT, other));
    }

    /**
     * Returns the element-wise product.
     *
     * @throws InvalidInputException if the other vector has another field or length
     */
    public FieldVector mul(FieldVector other) {
        return isBaseOf(other.field) ? other.in(scope()).mul(this) : map(combining(Operation.MULTIPLY, other));
    }

    /**
     * Multiplies this vector, and returns it.
     *
     * @throws InvalidInputException if the other vector has another field or length
     */
    public FieldVector mulInPlace(FieldVector other) {
        return mapInPlace(combining(Operation.MULTIPLY, other));
    }

    /**
     * Returns the element-wise quotient.
     *
     * @throws ArithmeticException with the index of the first zero divisor
     */
    public FieldVector div(FieldVector other) {
        return isBaseOf(other.field) ? lifted(other.field, wide -> wide.divInPlace(other)) : map(dividing(other));
    }

    /**
     * Divides this vector, and returns it. If that throws, nothing has changed.
     *
     * @throws ArithmeticException with the index of the first zero divisor
     */
    public FieldVector divInPlace(FieldVector other) {
        return mapInPlace(dividing(other));
    }

    /** Returns each element plus a scalar. */
    public FieldVector add(FieldElement scalar) {
        return isBaseOf(scalar.field())
                ? lifted(scalar.field(), wide -> wide.addInPlace(scalar))
                : map(affine(field.one(), scalar));
    }

    /** Adds a scalar to each element, and returns this. */
    public FieldVector addInPlace(FieldElement scalar) {
        return mapInPlace(affine(field.one(), scalar));
    }

    /** Returns each element less a scalar. */
    public FieldVector sub(FieldElement scalar) {
        return add(scalar.neg());
    }

    /** Subtracts a scalar from each element, and returns this. */
    public FieldVector subInPlace(FieldElement scalar) {
        return addInPlace(scalar.neg());
    }

    /** Returns each element times a scalar. */
    public FieldVector mul(FieldElement scalar) {
        return isBaseOf(scalar.field())
                ? lifted(scalar.field(), wide -> wide.mulInPlace(scalar))
                : map(affine(scalar, field.zero()));
    }

    /** Multiplies each element by a scalar, and returns this. */
    public FieldVector mulInPlace(FieldElement scalar) {
        return mapInPlace(affine(scalar, field.zero()));
    }

    /**
     * Returns each element over a scalar that is not zero.
     *
     * @throws ArithmeticException if the scalar is zero
     */
    public FieldVector div(FieldElement scalar) {
        return mul(scalar.inverse());
    }

    /**
     * Divides each element by a scalar that is not zero, and returns this.
     *
     * @throws ArithmeticException if the scalar is zero
     */
    public FieldVector divInPlace(FieldElement scalar) {
        return mulInPlace(scalar.inverse());
    }

    /** Returns the negation of each element. */
    public FieldVector neg() {
        return mul(field.element(-1));
    }

    /** Negates each element, and returns this. */
    public FieldVector negInPlace() {
        return mulInPlace(field.element(-1));
    }

    /**
     * Adds other·scalar to this vector in one pass, and returns it.
     *
     * @throws InvalidInputException if the other vector has another field or length
     */
    public FieldVector addScaledInPlace(FieldVector other, FieldElement scalar) {
        requireMatching(other);
        FieldElement factor = field.lift(scalar);
        if (other.isBaseOf(field)) {
            MixedArithmetic.addScaledInPlace(this, other, factor);
            return this;
        }
        return update(
                (call, out) -> ops(call).addScaled(out, out, new Elementwise(call, field).operand(out, other), factor));
    }

    /**
     * Returns each row times {@code row}, element by element.
     *
     * @param row the factors, whose number must divide this vector's length
     */
    public FieldVector mulRows(FieldVector row) {
        if (isBaseOf(row.field)) {
            return lifted(row.field, wide -> wide.mulRows(row));
        }
        return map(combiningRows(Operation.MULTIPLY, row));
    }

    /**
     * Adds {@code row} to each row, element by element, and returns this.
     *
     * @param row the addends, whose number must divide this vector's length
     */
    public FieldVector addRowsInPlace(FieldVector row) {
        return mapInPlace(combiningRows(Operation.ADD, row));
    }

    /**
     * Returns the outer product: for each element of this vector, a row that is {@code other} times it.
     *
     * @throws InvalidInputException if the other vector has another field
     */
    public FieldVector outer(FieldVector other) {
        if (isBaseOf(other.field)) {
            return lifted(other.field, wide -> wide.outer(other));
        }
        Operands.requireSubfield(field, other.field);
        return derive(
                Operands.times(length(), other.length()),
                (call, out) ->
                        ops(call).outer(out, call.read(region()), new Elementwise(call, field).operand(out, other)));
    }

    /**
     * Returns the inverse of each element, at about three products for one.
     *
     * @throws ArithmeticException with the index of the first zero
     */
    public FieldVector inverse() {
        return map(this::invert);
    }

    /** Inverts each element, and returns this. If that throws, nothing has changed. */
    public FieldVector inverseInPlace() {
        return update((call, out) -> {
            Span inverses = call.temporary().like(out);
            invert(call, inverses, out);
            call.stream().copy(out, inverses);
        });
    }

    /** Returns the inverse of each element, and zero for each zero. */
    public FieldVector inverseOrZero() {
        return map((call, out, in) -> ops(call).invertOrZero(out, in));
    }

    /** Returns the sum of all elements. */
    public FieldElement sum() {
        return reduce(Operation.ADD, this);
    }

    /** Returns the product of all elements. */
    public FieldElement product() {
        return reduce(Operation.MULTIPLY, this);
    }

    /**
     * Returns Σ this[i]·other[i].
     *
     * @throws InvalidInputException if the other vector has another field or length
     */
    public FieldElement innerProduct(FieldVector other) {
        if (isBaseOf(other.field)) {
            return other.innerProduct(this);
        }
        requireMatching(other);
        return other.isBaseOf(field)
                ? MixedArithmetic.innerProduct(this, other)
                : reduce(Operation.MULTIPLY_ADD, other);
    }

    /**
     * Returns the sum of each row.
     *
     * @param rowLength the number of items in each row, which must divide the length
     */
    public FieldVector rowSums(long rowLength) {
        return derive(Operands.rows(length(), rowLength), (call, out) -> {
            Span in = call.read(region());
            ops(call).reduce(Operation.ADD, out, in, in);
        });
    }

    /** Returns the vector whose element i is the sum of elements 0 to i, inclusive. */
    public FieldVector prefixSums() {
        return map(new Scanning(field).prefixes(Operation.ADD));
    }

    /** Returns the vector whose element i is the product of elements 0 to i, inclusive. */
    public FieldVector prefixProducts() {
        return map(new Scanning(field).prefixes(Operation.MULTIPLY));
    }

    /** Returns the vector whose element i is the sum of the elements before i. It starts with 0. */
    public FieldVector exclusivePrefixSums() {
        return map(new Scanning(field).exclusivePrefixes(Operation.ADD));
    }

    /**
     * Returns the vector whose element i is the product of the elements before i. It starts with 1, as the grand
     * product of a permutation argument does.
     */
    public FieldVector exclusivePrefixProducts() {
        return map(new Scanning(field).exclusivePrefixes(Operation.MULTIPLY));
    }

    /**
     * Returns the vector y with y[i] = this[i] + factor·y[i + step], where y is zero past the end. For coefficients,
     * that is the remainder by X^step − factor, followed by the quotient.
     *
     * @param factor the weight of each step
     * @param step the distance between the elements of one sum, at least 1
     * @throws InvalidInputException if the step is under 1
     */
    public FieldVector suffixSums(FieldElement factor, long step) {
        return map(new Scanning(field).suffixSums(factor, step));
    }

    /**
     * Returns the vector whose element v is the number of elements here that equal the integer v. Those are the
     * multiplicities of a lookup argument.
     *
     * @param size the number of counters
     * @throws InvalidInputException with the index of the first element that is not under {@code size}, or if the
     *     field is an extension, or if there are 2^32 elements or more
     */
    public FieldVector histogram(int size) {
        if (field.degree() > 1) {
            throw new InvalidInputException("a histogram counts integers, which the elements of " + field + " are not");
        }
        if (length() > MAX_COUNTED) {
            throw new InvalidInputException(
                    "a histogram counts at most 2^32 - 1 elements, not " + length() + "; add those of slices");
        }
        return derive(size, (call, out) -> {
            Span counts = call.temporary().zeroed(size, Long.BYTES);
            long outside = ops(call).countValues(counts, call.read(region()));
            if (outside >= 0) {
                throw new InvalidInputException(outside, "the value is not under the histogram's size, " + size);
            }
            ops(call).fromIntegers(out, counts, Signedness.UNSIGNED);
        });
    }

    /** Returns the length without the zeros at the end. */
    public long trimmedLength() {
        return region().query(call -> {
            Span span = call.read(region());
            return call.stream().moves().find(Moves.Search.LAST_NON_ZERO, span, span) + 1;
        });
    }

    /**
     * Returns the values on the domain of each row of coefficients, in natural order.
     *
     * @param domain the points that the values are on
     */
    public FieldVector ntt(Domain domain) {
        return ntt(domain, Ordering.NATURAL);
    }

    /**
     * Takes each row of the domain's size as coefficients, lowest first, and gives its values on the domain.
     *
     * @param domain the points that the values are on
     * @param ordering the order of the input and of the output
     * @throws InvalidInputException if the domain is in another field, or the length is not a whole number of rows
     */
    public FieldVector ntt(Domain domain, Ordering ordering) {
        return isBaseOf(domain.field())
                ? lifted(domain.field(), wide -> wide.nttInPlace(domain, ordering))
                : map(nttOf(ordering.on(domain, Transform.Way.FORWARD)));
    }

    /**
     * Gives what {@link #extendRows} to the domain's size and then {@link #ntt(Domain, Ordering)} would. Where it can, it never writes the
     * zeros.
     *
     * @param rowLength the number of coefficients in each row, which must divide the length
     * @param domain the points that the values are on
     * @param ordering the order of the extended input and of the output
     * @throws InvalidInputException if the domain is in another field or is smaller than a row, or the length is not a whole number of rows
     */
    public FieldVector paddedNtt(long rowLength, Domain domain, Ordering ordering) {
        if (isBaseOf(domain.field())) {
            return lifted(domain.field(), wide -> wide.paddedNtt(rowLength, domain, ordering));
        }
        Operands.requireSubfield(field, domain.field());
        Transform transform = ordering.on(domain, Transform.Way.FORWARD);
        long rows = Operands.rows(length(), rowLength);
        if (rows == 0 || domain.size() % rowLength != 0 || transform.in() != Transform.Order.NATURAL) {
            return extendRows(rowLength, domain.size()).nttInPlace(domain, ordering);
        }
        return derive(Operands.times(rows, domain.size()), (call, out) -> {
            Span in = call.read(region());
            call.transforms(transform);
            call.stream().polynomials(field).ntt(out, in, transform);
        });
    }

    /**
     * Replaces each row of coefficients by its values on the domain, in natural order, and returns this.
     *
     * @param domain the points that the values are on
     */
    public FieldVector nttInPlace(Domain domain) {
        return nttInPlace(domain, Ordering.NATURAL);
    }

    /**
     * Replaces each row of coefficients by its values on the domain, and returns this.
     *
     * @param domain the points that the values are on
     * @param ordering the order of the input and of the output
     */
    public FieldVector nttInPlace(Domain domain, Ordering ordering) {
        return mapInPlace(nttOf(ordering.on(domain, Transform.Way.FORWARD)));
    }

    /**
     * Returns the coefficients of each row of values on the domain, in natural order.
     *
     * @param domain the points that the values are on
     */
    public FieldVector inverseNtt(Domain domain) {
        return inverseNtt(domain, Ordering.NATURAL);
    }

    /**
     * Takes each row as values on the domain, and gives the coefficients.
     *
     * @param domain the points that the values are on
     * @param ordering the order of the input and of the output
     * @throws InvalidInputException if the domain is in another field, or the length is not a whole number of rows
     */
    public FieldVector inverseNtt(Domain domain, Ordering ordering) {
        return isBaseOf(domain.field())
                ? lifted(domain.field(), wide -> wide.inverseNttInPlace(domain, ordering))
                : map(nttOf(ordering.on(domain, Transform.Way.INVERSE)));
    }

    /**
     * Replaces each row of values on the domain by its coefficients, in natural order, and returns this.
     *
     * @param domain the points that the values are on
     */
    public FieldVector inverseNttInPlace(Domain domain) {
        return inverseNttInPlace(domain, Ordering.NATURAL);
    }

    /**
     * Replaces each row of values on the domain by its coefficients, and returns this.
     *
     * @param domain the points that the values are on
     * @param ordering the order of the input and of the output
     */
    public FieldVector inverseNttInPlace(Domain domain, Ordering ordering) {
        return mapInPlace(nttOf(ordering.on(domain, Transform.Way.INVERSE)));
    }

    /**
     * Takes each row as a polynomial's values on one domain, and returns its values on another. That is the low-degree
     * extension.
     *
     * @param from the domain that the values are on
     * @param to a domain that is at least as large
     * @throws InvalidInputException if the second domain is smaller, or the length is not a whole number of rows
     */
    public FieldVector extend(Domain from, Domain to) {
        return scope().tidy(() -> inverseNtt(from).paddedNtt(from.size(), to, Ordering.NATURAL));
    }

    @Override
    public String toString() {
        return "vector of " + length() + " elements of " + field;
    }

    @Override
    FieldVector wrap(Region other) {
        return new FieldVector(field, other);
    }

    @Override
    FieldVector self() {
        return this;
    }

    @Override
    void requireLike(FieldVector other) {
        Operands.requireOver(field, other);
    }

    private Work combining(Operation operation, FieldVector other) {
        requireMatching(other);
        return (call, out, in) -> new Elementwise(call, field).combine(operation, out, in, other);
    }

    private Work combiningRows(Operation operation, FieldVector row) {
        Operands.requireSubfield(field, row.field);
        Operands.rows(length(), row.length());
        return (call, out, in) -> new Elementwise(call, field).combine(operation, out, in, row);
    }

    boolean isBaseOf(Field other) {
        return other.degree() > 1 && field.equals(other.primeField());
    }

    private FieldVector lifted(Field extension, UnaryOperator<FieldVector> work) {
        return scope().tidy(() -> work.apply(lift(extension)));
    }

    private Work affine(FieldElement scale, FieldElement shift) {
        FieldElement factor = field.lift(scale);
        FieldElement addend = field.lift(shift);
        return (call, out, in) -> ops(call).affine(out, in, factor, addend);
    }

    private Work dividing(FieldVector other) {
        requireMatching(other);
        return (call, out, in) -> new Elementwise(call, field).divide(out, in, other);
    }

    private void invert(Call call, Span out, Span in) {
        new Elementwise(call, field).invert(out, in);
    }

    private FieldElement reduce(Operation operation, FieldVector other) {
        return (region().scope() == null ? other : this).region().query(call -> {
            Span total = call.temporary().allocate(1, region().itemBytes());
            ops(call).reduce(operation, total, call.read(region()), new Elementwise(call, field).operand(total, other));
            return new FieldTransfer(call, field).toList(total).getFirst();
        });
    }

    private Work nttOf(Transform transform) {
        Domain domain = transform.domain();
        Operands.requireSubfield(field, domain.field());
        Operands.rows(length(), domain.size());
        return (call, out, in) -> {
            call.transforms(transform);
            call.stream().polynomials(field).ntt(out, in, transform);
        };
    }

    private void requireMatching(FieldVector other) {
        Operands.requireSubfield(field, other.field);
        Operands.requireSameLength(length(), other.length());
    }

    private FieldOps ops(Call call) {
        return call.stream().field(field);
    }
}
