package io.fieldforge.compute;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Domain;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.Field;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.backend.FieldOps;
import io.fieldforge.backend.FieldOps.Operation;
import io.fieldforge.backend.Moves;
import io.fieldforge.backend.Signedness;
import io.fieldforge.backend.Transform;
import io.fieldforge.compute.internal.Call;
import io.fieldforge.compute.internal.FieldTransfer;
import io.fieldforge.compute.internal.Operands;
import io.fieldforge.compute.internal.Region;
import io.fieldforge.driver.Span;
import java.lang.foreign.MemorySegment;
import java.util.List;

/**
 * Elements of one field on a device. Operands must be over the same field and, unless a method says otherwise, of the
 * same length; they may be this vector, or overlap it.
 */
public final class FieldVector extends DeviceVector<FieldVector> {
    private static final long MAX_COUNTED = (1L << Integer.SIZE) - 1;

    private final Field field;

    FieldVector(Field field, Region region) {
        super(region);
        this.field = field;
    }

    /** The field of the elements. */
    public Field field() {
        return field;
    }

    /** One element. */
    public FieldElement get(long index) {
        return slice(index, index + 1).toList().getFirst();
    }

    /** All elements, as host values. */
    public List<FieldElement> toList() {
        return region().query(call -> new FieldTransfer(call, field).toList(call.read(region())));
    }

    /** All elements, encoded one after another. */
    public byte[] toBytes(Encoding encoding) {
        byte[] bytes = Operands.newBytes(length(), field.byteLength(encoding));
        copyTo(MemorySegment.ofArray(bytes), encoding);
        return bytes;
    }

    /** Writes all elements to a segment of exactly their size. */
    public void copyTo(MemorySegment target, Encoding encoding) {
        Operands.requireSameLength(length() * field.byteLength(encoding), target.byteSize());
        region().inspect(call -> new FieldTransfer(call, field).download(target, call.read(region()), encoding));
    }

    /**
     * The elements as signed integers, where p − k is −k for k under p/2.
     *
     * @throws ArithmeticException with the index of the first that does not fit
     */
    public long[] toLongs() {
        return region().query(call -> new FieldTransfer(call, field).toLongs(call.read(region())));
    }

    /** As {@link #toLongs}. */
    public int[] toInts() {
        long[] longs = toLongs();
        int[] ints = new int[longs.length];
        for (int i = 0; i < ints.length; i++) {
            ints[i] = (int) longs[i];
            if (ints[i] != longs[i]) {
                throw new ArithmeticException("the element at index " + i + " does not fit in an int");
            }
        }
        return ints;
    }

    /** The element-wise sum. */
    public FieldVector add(FieldVector other) {
        return map(combining(Operation.ADD, other));
    }

    /** Adds to this vector, and returns it. */
    public FieldVector addInPlace(FieldVector other) {
        return mapInPlace(combining(Operation.ADD, other));
    }

    /** The element-wise difference. */
    public FieldVector sub(FieldVector other) {
        return map(combining(Operation.SUBTRACT, other));
    }

    /** Subtracts from this vector, and returns it. */
    public FieldVector subInPlace(FieldVector other) {
        return mapInPlace(combining(Operation.SUBTRACT, other));
    }

    /** The element-wise product. */
    public FieldVector mul(FieldVector other) {
        return map(combining(Operation.MULTIPLY, other));
    }

    /** Multiplies this vector, and returns it. */
    public FieldVector mulInPlace(FieldVector other) {
        return mapInPlace(combining(Operation.MULTIPLY, other));
    }

    /** The element-wise quotient. Throws as {@link #inverse} does. */
    public FieldVector div(FieldVector other) {
        return map(dividing(other));
    }

    /** Divides this vector, and returns it. If that throws, nothing has changed. */
    public FieldVector divInPlace(FieldVector other) {
        return mapInPlace(dividing(other));
    }

    /** Each element plus a scalar. */
    public FieldVector add(FieldElement scalar) {
        return map(affine(field.one(), scalar));
    }

    /** Adds a scalar to each element, and returns this. */
    public FieldVector addInPlace(FieldElement scalar) {
        return mapInPlace(affine(field.one(), scalar));
    }

    /** Each element less a scalar. */
    public FieldVector sub(FieldElement scalar) {
        return add(scalar.neg());
    }

    /** Subtracts a scalar from each element, and returns this. */
    public FieldVector subInPlace(FieldElement scalar) {
        return addInPlace(scalar.neg());
    }

    /** Each element times a scalar. */
    public FieldVector mul(FieldElement scalar) {
        return map(affine(scalar, field.zero()));
    }

    /** Multiplies each element by a scalar, and returns this. */
    public FieldVector mulInPlace(FieldElement scalar) {
        return mapInPlace(affine(scalar, field.zero()));
    }

    /** Each element over a scalar that is not zero. */
    public FieldVector div(FieldElement scalar) {
        return mul(scalar.inverse());
    }

    /** Divides each element by a scalar that is not zero, and returns this. */
    public FieldVector divInPlace(FieldElement scalar) {
        return mulInPlace(scalar.inverse());
    }

    /** The negation of each element. */
    public FieldVector neg() {
        return mul(field.element(-1));
    }

    /** Negates each element, and returns this. */
    public FieldVector negInPlace() {
        return mulInPlace(field.element(-1));
    }

    /** Adds other·scalar to this vector in one pass, and returns it. */
    public FieldVector addScaledInPlace(FieldVector other, FieldElement scalar) {
        requireMatching(other);
        Operands.requireIn(field, scalar);
        return update((call, out) -> ops(call).addScaled(out, out, call.readBeside(out, other.region()), scalar));
    }

    /** Each row times {@code row}, element by element. */
    public FieldVector mulRows(FieldVector row) {
        requireLike(row);
        Operands.rows(length(), row.length());
        return map((call, out, in) -> ops(call).combine(Operation.MULTIPLY, out, in, call.read(row.region())));
    }

    /**
     * The inverse of each element, at about three products for one.
     *
     * @throws ArithmeticException with the index of the first zero
     */
    public FieldVector inverse() {
        return map(this::invert);
    }

    /** Inverts each element, and returns this. If that throws, nothing has changed. */
    public FieldVector inverseInPlace() {
        return update((call, out) -> invert(call, out, call.temporary().copyOf(out)));
    }

    /** x */
    public FieldVector inverseOrZero() {
        return map((call, out, in) -> ops(call).invert(out, in));
    }

    /** The sum of all elements. */
    public FieldElement sum() {
        return reduce(Operation.ADD, this);
    }

    /** The product of all elements. */
    public FieldElement product() {
        return reduce(Operation.MULTIPLY, this);
    }

    /** Σ this[i]·other[i]. */
    public FieldElement innerProduct(FieldVector other) {
        requireMatching(other);
        return reduce(Operation.MULTIPLY_ADD, other);
    }

    /** The sum of each row. */
    public FieldVector rowSums(long rowLength) {
        return derive(Operands.rows(length(), rowLength), (call, out) -> {
            Span in = call.read(region());
            ops(call).reduce(Operation.ADD, out, in, in);
        });
    }

    /** Element i is the sum of elements 0 to i, inclusive. */
    public FieldVector prefixSums() {
        return map(scanning(Operation.ADD));
    }

    /** Element i is the product of elements 0 to i, inclusive. */
    public FieldVector prefixProducts() {
        return map(scanning(Operation.MULTIPLY));
    }

    /** x */
    public FieldVector exclusivePrefixSums() {
        return map(scanningAfter(field.zero(), Operation.ADD));
    }

    /** x */
    public FieldVector exclusivePrefixProducts() {
        return map(scanningAfter(field.one(), Operation.MULTIPLY));
    }

    /** x */
    public FieldVector suffixSums(FieldElement factor, long step) {
        if (step < 1) {
            throw new InvalidInputException("the step must be at least 1, not " + step);
        }
        FieldOps.Scan scan = new FieldOps.Scan(
                Operation.MULTIPLY_ADD,
                Operands.requireIn(field, factor),
                Math.clamp(length(), 1, step),
                FieldOps.Direction.BACKWARD);
        return map((call, out, in) -> ops(call).scan(scan, out, in));
    }

    /** x */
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
            ops(call).fromLongs(out, counts, Signedness.UNSIGNED);
        });
    }

    /** x */
    public long trimmedLength() {
        return region().query(call -> {
            Span span = call.read(region());
            return call.lane().moves().find(Moves.Search.LAST_NON_ZERO, span, span) + 1;
        });
    }

    /** As {@link #ntt(Domain, Ordering)}, in natural order. */
    public FieldVector ntt(Domain domain) {
        return ntt(domain, Ordering.NATURAL);
    }

    /** Takes each row of the domain's size as coefficients, lowest first, and gives its values on the domain. */
    public FieldVector ntt(Domain domain, Ordering ordering) {
        return map(nttOf(ordering.on(domain, Transform.Way.FORWARD)));
    }

    /** As {@link #ntt(Domain)}, and returns this. */
    public FieldVector nttInPlace(Domain domain) {
        return nttInPlace(domain, Ordering.NATURAL);
    }

    /** As {@link #ntt(Domain, Ordering)}, and returns this. */
    public FieldVector nttInPlace(Domain domain, Ordering ordering) {
        return mapInPlace(nttOf(ordering.on(domain, Transform.Way.FORWARD)));
    }

    /** As {@link #inverseNtt(Domain, Ordering)}, in natural order. */
    public FieldVector inverseNtt(Domain domain) {
        return inverseNtt(domain, Ordering.NATURAL);
    }

    /** Takes each row as values on the domain, and gives the coefficients. */
    public FieldVector inverseNtt(Domain domain, Ordering ordering) {
        return map(nttOf(ordering.on(domain, Transform.Way.INVERSE)));
    }

    /** As {@link #inverseNtt(Domain)}, and returns this. */
    public FieldVector inverseNttInPlace(Domain domain) {
        return inverseNttInPlace(domain, Ordering.NATURAL);
    }

    /** As {@link #inverseNtt(Domain, Ordering)}, and returns this. */
    public FieldVector inverseNttInPlace(Domain domain, Ordering ordering) {
        return mapInPlace(nttOf(ordering.on(domain, Transform.Way.INVERSE)));
    }

    /** x */
    public FieldVector extend(Domain from, Domain to) {
        return scope().tidy(() ->
                inverseNtt(from).extendRows(from.size(), to.size()).nttInPlace(to));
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
        return (call, out, in) -> ops(call).combine(operation, out, in, call.readBeside(out, other.region()));
    }

    private Work affine(FieldElement scale, FieldElement shift) {
        Operands.requireIn(field, scale);
        Operands.requireIn(field, shift);
        return (call, out, in) -> ops(call).affine(out, in, scale, shift);
    }

    private Work dividing(FieldVector other) {
        requireMatching(other);
        return (call, out, in) -> {
            Span inverses = out.equals(in) ? call.temporary().like(in) : out;
            invert(call, inverses, call.read(other.region()));
            ops(call).combine(Operation.MULTIPLY, out, in, inverses);
        };
    }

    private void invert(Call call, Span out, Span in) {
        long zero = call.lane().moves().find(Moves.Search.FIRST_ZERO, in, in);
        if (zero >= 0) {
            throw new ArithmeticException("division by zero at index " + zero);
        }
        ops(call).invert(out, in);
    }

    private FieldElement reduce(Operation operation, FieldVector other) {
        return (region().scope() == null ? other : this).region().query(call -> {
            Span total = call.temporary().allocate(1, region().itemBytes());
            ops(call).reduce(operation, total, call.read(region()), call.read(other.region()));
            return new FieldTransfer(call, field).toList(total).getFirst();
        });
    }

    private Work scanning(Operation operation) {
        return (call, out, in) ->
                ops(call).scan(new FieldOps.Scan(operation, field.one(), 1, FieldOps.Direction.FORWARD), out, in);
    }

    private Work scanningAfter(FieldElement first, Operation operation) {
        return (call, out, in) -> {
            if (out.length() > 0) {
                ops(call).powers(out.slice(0, 1), first, first);
                scanning(operation).run(call, out.from(1), in.slice(0, in.length() - 1));
            }
        };
    }

    private Work nttOf(Transform transform) {
        Domain domain = transform.domain();
        Operands.requireSame(field, domain.field());
        Operands.rows(length(), domain.size());
        return (call, out, in) -> {
            call.transforms(transform);
            call.lane().polynomials(field).ntt(out, in, transform);
        };
    }

    private void requireMatching(FieldVector other) {
        requireLike(other);
        Operands.requireSameLength(length(), other.length());
    }

    private FieldOps ops(Call call) {
        return call.lane().field(field);
    }
}
