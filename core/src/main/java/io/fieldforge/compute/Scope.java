package io.fieldforge.compute;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Curve;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.Field;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.algebra.Point;
import io.fieldforge.algebra.PrimeField;
import io.fieldforge.internal.backend.Signedness;
import io.fieldforge.internal.compute.Allocation;
import io.fieldforge.internal.compute.Call;
import io.fieldforge.internal.compute.FieldTransfer;
import io.fieldforge.internal.compute.Operands;
import io.fieldforge.internal.compute.PointTransfer;
import io.fieldforge.internal.compute.ScopeState;
import io.fieldforge.internal.driver.HostBytes;
import io.fieldforge.internal.driver.Span;
import io.fieldforge.internal.values.PointChecks;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Supplier;

/**
 * One ordered stream of work, for one thread at a time, and the owner of the data made in it. A result belongs to its
 * receiver's scope, so {@code a.mul(b).add(c)} leaks nothing: closing the scope frees it all. Work may run after a
 * call returns; a call that gives a host value waits for it.
 *
 * {@snippet :
 * try (Scope work = engine.scope()) {
 *     FieldVector a = work.random(Bn254.FR, 1024, 1);
 *     FieldVector cubes = work.tidy(() -> a.mul(a).mul(a)); // The squares are freed here.
 *     FieldElement total = cubes.sum();
 * }
 * }
 */
public final class Scope extends ScopeState.Owner implements AutoCloseable {
    private final Engine engine;
    private final ScopeState state;

    Scope(Engine engine, ScopeState state) {
        super(state);
        this.engine = engine;
        this.state = state;
    }

    /** Returns the engine that this scope works on. */
    public Engine engine() {
        return engine;
    }

    /**
     * Uploads host elements as a new vector.
     *
     * @throws InvalidInputException if an element is in another field
     */
    public FieldVector vector(Field field, List<FieldElement> elements) {
        return newVector(field, elements.size(), (call, out) -> new FieldTransfer(call, field).upload(out, elements));
    }

    /** Returns a vector of signed integers, each taken modulo p. */
    public FieldVector vector(Field field, long... values) {
        return ofIntegers(field, MemorySegment.ofArray(values), Long.BYTES, Signedness.SIGNED);
    }

    /** Returns a vector of signed integers, each taken modulo p. */
    public FieldVector vector(Field field, int[] values) {
        return ofIntegers(field, MemorySegment.ofArray(values), Integer.BYTES, Signedness.SIGNED);
    }

    /** Returns a vector of unsigned 64-bit integers, each taken modulo p. */
    public FieldVector unsignedVector(Field field, long... values) {
        return ofIntegers(field, MemorySegment.ofArray(values), Long.BYTES, Signedness.UNSIGNED);
    }

    /**
     * Decodes elements as {@link #vector(Field, MemorySegment, Encoding)} does.
     *
     * @throws InvalidInputException with the index of the first that is past the modulus
     */
    public FieldVector vector(Field field, byte[] bytes, Encoding encoding) {
        return vector(field, MemorySegment.ofArray(bytes), encoding);
    }

    /**
     * Returns a vector of encoded elements, one after another.
     *
     * @throws InvalidInputException with the index of the first that is past the modulus
     */
    public FieldVector vector(Field field, MemorySegment bytes, Encoding encoding) {
        return vector(field, List.of(bytes), encoding);
    }

    /**
     * Returns one vector of the encoded elements of several segments, in their order. That spares joining them first.
     *
     * @throws InvalidInputException if a segment ends within an element; or with the index in the vector of the first that is past the modulus
     */
    public FieldVector vector(Field field, List<MemorySegment> segments, Encoding encoding) {
        HostBytes bytes = Operands.ofElements(segments, field, encoding);
        return newVector(
                field,
                bytes.size() / field.byteLength(encoding),
                (call, out) -> new FieldTransfer(call, field).upload(out, bytes, encoding));
    }

    /** Uploads integers, which keep their 32 bits. */
    public IntegerVector integers(int[] values) {
        return uploaded(MemorySegment.ofArray(values), Integer.BYTES);
    }

    /** Uploads integers. They take 32 bits each if all fit. */
    public IntegerVector integers(long... values) {
        return tidy(() -> uploaded(MemorySegment.ofArray(values), Long.BYTES).narrowed());
    }

    /** Returns a vector of zeros. */
    public FieldVector zeros(Field field, long length) {
        return newVector(field, length, (call, out) -> call.stream().zero(out));
    }

    /**
     * Returns the vector first, first·ratio, first·ratio², and so on.
     *
     * @param first the element at index 0
     * @param ratio the ratio of each element to the one before
     */
    public FieldVector powers(FieldElement first, FieldElement ratio, long length) {
        Field field = Operands.requireIn(first.field(), ratio).field();
        return newVector(
                field, length, (call, out) -> call.stream().field(field).powers(out, first, ratio));
    }

    /**
     * Returns uniform elements that depend on the seed and their index alone, on every device. They are not for
     * secrets.
     *
     * @param seed chooses the elements
     */
    public FieldVector random(Field field, long length, long seed) {
        PrimeField prime = field.primeField();
        return newVector(
                field,
                length,
                (call, out) -> call.stream().field(prime).random(out.split(out.itemBytes() / field.degree()), seed));
    }

    /** Returns a vector of host points. */
    public PointVector points(Curve curve, List<Point> points) {
        return newPoints(curve, points.size(), (call, out) -> new PointTransfer(call, curve).upload(out, points));
    }

    /**
     * Decodes points as {@link #points(Curve, MemorySegment, Encoding)} does.
     *
     * @throws InvalidInputException with the index of the first that is malformed, off the curve or outside the
     *     subgroup
     */
    public PointVector points(Curve curve, byte[] bytes, Encoding encoding) {
        return points(curve, MemorySegment.ofArray(bytes), encoding);
    }

    /**
     * Returns a vector of encoded points, decompressed and checked on the device.
     *
     * @throws InvalidInputException with the index of the first that is malformed, off the curve or outside the
     *     subgroup
     */
    public PointVector points(Curve curve, MemorySegment bytes, Encoding encoding) {
        return decodePoints(curve, bytes, encoding, PointChecks.SUBGROUP);
    }

    /**
     * Decodes points without the costly subgroup check. Results are undefined if a point would have failed it.
     *
     * @throws InvalidInputException with the index of the first that is malformed or off the curve
     */
    public PointVector pointsWithoutSubgroupCheck(Curve curve, MemorySegment bytes, Encoding encoding) {
        return decodePoints(curve, bytes, encoding, PointChecks.CURVE);
    }

    /**
     * Decodes points without the curve and subgroup checks, so it is only for bytes that the caller trusts. Results
     * are undefined if a point would have failed them.
     */
    public PointVector uncheckedPoints(Curve curve, MemorySegment bytes, Encoding encoding) {
        return decodePoints(curve, bytes, encoding, PointChecks.NONE);
    }

    /**
     * Returns the point {@code base} times each scalar.
     *
     * @param scalars elements of the curve's scalar field
     */
    public PointVector multiples(Point base, FieldVector scalars) {
        Curve curve = base.curve();
        Operands.requireOver(curve.scalarField(), scalars);
        return newPoints(
                curve,
                scalars.length(),
                (call, out) -> call.stream()
                        .curve(curve)
                        .multiples(out, new PointTransfer(call, curve).temporary(base), call.read(scalars.region())));
    }

    /**
     * Uploads indices, for {@link DeviceVector#gather}.
     *
     * @param indices the indices, none of them negative
     * @throws InvalidInputException if an index is negative
     */
    public IndexVector indices(long... indices) {
        return IndexVector.upload(this, indices);
    }

    /** Returns zeroed bytes on the device, for custom kernels. */
    public DeviceBuffer buffer(long bytes) {
        return new DeviceBuffer(state.call(call -> call.result(bytes, 1, call.stream()::zero)));
    }

    /**
     * Queues one of the caller's kernels. An argument is a {@link FieldVector}, {@link PointVector}, {@link IntegerVector},
     * {@link IndexVector} or {@link DeviceBuffer}, for a global pointer; a {@link FieldElement}, an affine
     * {@link Point}, an Integer or a Long, by value; or a {@link LocalMemory}. The kernel must not write to shared
     * vectors.
     *
     * @param kernel a kernel that was compiled for this scope's engine
     * @param grid the groups of threads to run
     * @param arguments a value for each of the kernel's parameters
     * @throws InvalidInputException if the arguments do not match the kernel, or are of a field that its source lacks
     */
    public void launch(Kernel kernel, Grid grid, Object... arguments) {
        state.run(call -> kernel.launch(call, grid, arguments));
    }

    /**
     * Runs {@code work}, and then frees all that it made in this scope but its result. For loops and long formulas. A
     * vector that the work puts into an older {@link VectorHolder}, as a polynomial does that changes in place, stays
     * too.
     */
    public <V extends DeviceVector<V>> V tidy(Supplier<V> work) {
        state.enterTidy();
        Allocation kept = null;
        boolean madeHere;
        V result;
        try {
            result = work.get();
            kept = result.region().allocation();
        } finally {
            madeHere = state.leaveTidy(kept);
        }
        return madeHere ? result.wrap(result.region().asOwner()) : result;
    }

    /** Runs work that has no result, and frees every vector that it made. */
    public void tidy(Runnable work) {
        tidyAll(() -> {
            work.run();
            return this;
        });
    }

    /** Runs work that returns a host value, and then frees all that it made in this scope. */
    public <T> T tidyAll(Supplier<T> work) {
        state.enterTidy();
        try {
            return work.get();
        } finally {
            state.leaveTidy(null);
        }
    }

    /** Waits for all work queued so far. */
    public void finish() {
        state.run(call -> call.stream().finish());
    }

    /** Frees the scope's data, once its queued work is done. Closing again does nothing. */
    @Override
    public void close() {
        state.close();
    }

    ScopeState state() {
        return state;
    }

    FieldVector newVector(Field field, long length, BiConsumer<Call, Span> fill) {
        int bytes = field.byteLength(Encoding.MONTGOMERY);
        return new FieldVector(field, state.call(call -> call.result(length, bytes, out -> fill.accept(call, out))));
    }

    PointVector newPoints(Curve curve, long length, BiConsumer<Call, Span> fill) {
        int bytes = 2 * curve.baseField().byteLength(Encoding.MONTGOMERY);
        return new PointVector(curve, state.call(call -> call.result(length, bytes, out -> fill.accept(call, out))));
    }

    private PointVector decodePoints(Curve curve, MemorySegment bytes, Encoding encoding, PointChecks checks) {
        long length = Operands.count(bytes, curve.byteLength(encoding), "points of " + curve);
        return newPoints(
                curve, length, (call, out) -> new PointTransfer(call, curve).upload(out, bytes, encoding, checks));
    }

    private IntegerVector uploaded(MemorySegment values, int bytesEach) {
        return new IntegerVector(state.call(call -> call.result(
                values.byteSize() / bytesEach, bytesEach, out -> call.stream().upload(out, values))));
    }

    private FieldVector ofIntegers(Field field, MemorySegment values, int bytesEach, Signedness signedness) {
        return newVector(
                field,
                values.byteSize() / bytesEach,
                (call, out) -> new FieldTransfer(call, field).fromIntegers(out, values, bytesEach, signedness));
    }
}
