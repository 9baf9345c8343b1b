package io.fieldforge.internal.arithmetic.hashing;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Curve;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.Field;
import io.fieldforge.internal.arithmetic.curve.Projective;
import io.fieldforge.internal.arithmetic.field.HostDataflow;
import io.fieldforge.internal.compiler.ir.dataflow.Recorder;
import io.fieldforge.internal.compiler.ir.dataflow.Wire;
import io.fieldforge.internal.compiler.ir.routine.Rows;
import io.fieldforge.internal.values.Wires;
import java.math.BigInteger;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * The dataflows that lead into one curve's subgroup, and give an affine point. An integer of hash_to_field is longer than an element, so it
 * comes in pieces, lowest first, and the dataflow reduces it. Thread-safe.
 */
public final class CurveMaps {
    /** RFC 9380's k, for each of its suites that we have. */
    private static final int SECURITY_BITS = 128;

    private final Field field;
    private final int integerBytes;
    private final int pieceBytes;
    private final int elementBytes;
    private final HostDataflow ofPoint;
    private final HostDataflow ofElement;
    private final HostDataflow ofOne;
    private final HostDataflow ofTwo;

    public CurveMaps(Curve curve) {
        field = curve.baseField();
        int bits = field.primeField().bits();
        if (bits <= Byte.SIZE) {
            throw new InvalidInputException(
                    "the field of " + curve + " is too small: hashing, and clearing a cofactor, need over 8 bits");
        }
        integerBytes = Math.ceilDiv(bits + SECURITY_BITS, Byte.SIZE);
        pieceBytes = (bits - 1) / Byte.SIZE;
        elementBytes = field.primeField().byteLength(Encoding.MONTGOMERY);
        Cofactor cofactor = new Cofactor(curve);
        MapToCurve map = SimplifiedSwu.of(curve).orElseGet(() -> new ShallueVanDeWoestijne(curve));
        ofPoint = dataflow(recorder -> cofactor.clear(
                Wires.equation(recorder, curve).point(recorder.input(field.degree()), recorder.input(field.degree()))));
        ofElement = dataflow(recorder -> cofactor.clear(map.apply(recorder.input(field.degree()))));
        ofOne = dataflow(recorder -> cofactor.clear(map.apply(reduced(recorder))));
        ofTwo = dataflow(recorder -> cofactor.clearSum(map.apply(reduced(recorder)), map.apply(reduced(recorder))));
    }

    /** For the words of any affine point of the curve. */
    public long[] clearCofactor(long[] point) {
        return Rows.of(point).isZero(0, point.length) ? point : ofPoint.apply(point);
    }

    /** From an element of the base field. */
    public HostDataflow ofElement() {
        return ofElement;
    }

    /** From the {@link #pack packed} integers of one element, or of two, whose points are added. */
    public HostDataflow ofIntegers(int elements) {
        return elements == 1 ? ofOne : ofTwo;
    }

    /** The uniform bytes that so many elements take. */
    public int uniformBytes(int elements) {
        return elements * field.degree() * integerBytes;
    }

    public int packedBytes(int elements) {
        return elements * field.degree() * pieces() * elementBytes;
    }

    /** Writes big-endian integers to zeroed bytes, with each piece in the place of one element. */
    public void pack(byte[] uniform, byte[] packed, int offset) {
        int at = offset;
        for (int first = 0; first < uniform.length; first += integerBytes) {
            for (int end = first + integerBytes; end > first; end -= pieceBytes, at += elementBytes) {
                for (int i = 0; i < Math.min(pieceBytes, end - first); i++) {
                    packed[at + i] = uniform[end - 1 - i];
                }
            }
        }
    }

    private int pieces() {
        return Math.ceilDiv(integerBytes, pieceBytes);
    }

    private Wire reduced(Recorder recorder) {
        Wire real = reducedInteger(recorder);
        return field.degree() == 1 ? real : real.withImaginary(reducedInteger(recorder));
    }

    /** A piece is read as if it were in Montgomery form, so its weight includes that factor. */
    private Wire reducedInteger(Recorder recorder) {
        return IntStream.range(0, pieces())
                .mapToObj(i -> recorder.input(1)
                        .mul(recorder.constant(
                                List.of(BigInteger.ONE.shiftLeft(Byte.SIZE * (elementBytes + i * pieceBytes))))))
                .reduce(Wire::add)
                .orElseThrow();
    }

    private HostDataflow dataflow(Function<Recorder, Projective> point) {
        return Wires.dataflow(
                field,
                recorder ->
                        recorder.finish(field.degree(), point.apply(recorder).affine()));
    }
}
