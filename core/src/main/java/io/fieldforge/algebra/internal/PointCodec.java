package io.fieldforge.algebra.internal;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Curve;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.arithmetic.Affine;
import io.fieldforge.arithmetic.CurveModel;
import io.fieldforge.arithmetic.PointMultiplier;
import io.fieldforge.arithmetic.PrimeArithmetic;
import java.lang.foreign.MemorySegment;

/** Converts points as {@link ElementCodec} converts elements. An instance holds scratch space for one thread. */
public final class PointCodec {
    private final Curve curve;
    private final Encoding encoding;
    private final ElementCodec coordinates;
    private final PointFlags flags;
    private final int length;
    private final int flagOffset;
    private final int xOffset;
    private final MemorySegment scratch;
    private final MemorySegment zeros;
    private final PrimeArithmetic prime;

    public PointCodec(Curve curve, Encoding encoding) {
        this.curve = curve;
        this.encoding = encoding;
        coordinates = new ElementCodec(curve.baseField(), encoding);
        flags = PointFlags.of(curve, encoding);
        length = coordinates.length() * (encoding.isCompressed() ? 1 : 2) + (flags.ownByte() ? 1 : 0);
        flagOffset = coordinates.isBigEndian() ? 0 : length - 1;
        xOffset = flags.ownByte() && coordinates.isBigEndian() ? 1 : 0;
        scratch = MemorySegment.ofArray(new byte[length]);
        zeros = MemorySegment.ofArray(new byte[Math.max(length, packedLength())]);
        prime = Representation.host().arithmetic(curve.baseField()).prime();
    }

    public int length() {
        return length;
    }

    public int packedLength() {
        return 2 * coordinates.packedLength();
    }

    public boolean signIsParity() {
        return flags.byParity();
    }

    /** Copies encoded point {@code index} to {@code words}, less its flags, with y = 0 if it is compressed. */
    public PointMarker pack(MemorySegment bytes, long index, MemorySegment words) {
        MemorySegment.copy(bytes, index * length, scratch, 0, length);
        int flagByte = Byte.toUnsignedInt(scratch.get(JAVA_BYTE, flagOffset));
        int given = flagByte & flags.mask();
        scratch.set(JAVA_BYTE, flagOffset, (byte) (flagByte - given));
        coordinates.pack(scratch, xOffset, words, 2 * index);
        if (encoding.isCompressed()) {
            coordinates.pack(zeros, 0, words, 2 * index + 1);
        } else {
            coordinates.pack(scratch, xOffset + coordinates.length(), words, 2 * index + 1);
        }
        if (given == flags.infinity() && isZero(scratch, 0, length)) {
            return PointMarker.INFINITY;
        }
        if (given == flags.finite()) {
            return encoding.isCompressed() ? PointMarker.SIGN_CLEAR : PointMarker.EXPLICIT;
        }
        return given == flags.signSet() ? PointMarker.SIGN_SET : PointMarker.MALFORMED;
    }

    /** Encodes point {@code index} of {@code words}, whose coordinates are in the encoding's form already. */
    public void unpack(MemorySegment words, long index, MemorySegment bytes) {
        scratch.set(JAVA_BYTE, flagOffset, (byte) 0);
        coordinates.unpack(words, 2 * index, scratch, xOffset);
        if (!encoding.isCompressed()) {
            coordinates.unpack(words, 2 * index + 1, scratch, xOffset + coordinates.length());
        }
        int flagValue = flags.finite();
        if (isZero(words, index * packedLength(), packedLength())) {
            flagValue = flags.infinity();
        } else if (encoding.isCompressed() && signOfY(words, index)) {
            flagValue = flags.signSet();
        }
        scratch.set(JAVA_BYTE, flagOffset, (byte) (scratch.get(JAVA_BYTE, flagOffset) | flagValue));
        MemorySegment.copy(scratch, 0, bytes, index * length, length);
    }

    /** Reads and checks one point; the exception says what is wrong with it. */
    public Affine decode(MemorySegment bytes) {
        if (bytes.byteSize() != length) {
            throw new InvalidInputException(
                    "a point of %s has %s bytes in %s, not %s".formatted(curve, length, encoding, bytes.byteSize()));
        }
        MemorySegment words = MemorySegment.ofArray(new byte[packedLength()]);
        PointMarker marker = pack(bytes, 0, words);
        if (marker == PointMarker.MALFORMED) {
            throw new InvalidInputException("the point's flag bits are not valid in " + encoding);
        }
        Affine point = new Affine(coordinates.read(words, 0), coordinates.read(words, 1));
        if (marker == PointMarker.INFINITY) {
            return point;
        }
        if (marker != PointMarker.EXPLICIT
                && !Representation.host()
                        .model(curve)
                        .recoverY(point, marker == PointMarker.SIGN_SET, signIsParity())) {
            throw notOnCurve(curve);
        }
        check(curve, point);
        return point;
    }

    public byte[] encode(Affine point) {
        MemorySegment words = MemorySegment.ofArray(new byte[packedLength()]);
        byte[] bytes = new byte[length];
        coordinates.write(words, 0, point.x());
        coordinates.write(words, 1, point.y());
        unpack(words, 0, MemorySegment.ofArray(bytes));
        return bytes;
    }

    /** Throws unless the coordinates are those of a finite point in the subgroup. */
    public static void check(Curve curve, Affine point) {
        CurveModel model = Representation.host().model(curve);
        if (!model.isOnCurve(point)) {
            throw notOnCurve(curve);
        }
        if (!new PointMultiplier(model).isInSubgroup(point)) {
            throw new InvalidInputException("the point is on the curve, but outside the subgroup " + curve);
        }
    }

    private static InvalidInputException notOnCurve(Curve curve) {
        return new InvalidInputException("the point is not on the curve " + curve);
    }

    /** The sign of the highest coefficient that is not zero. */
    private boolean signOfY(MemorySegment words, long index) {
        int degree = curve.baseField().degree();
        long[] integer = prime.element();
        for (int i = degree - 1; i >= 0 && prime.isZero(integer); i--) {
            prime.load(integer, words, (2 * index + 1) * degree + i);
        }
        return prime.signOfInteger(integer, signIsParity());
    }

    private boolean isZero(MemorySegment segment, long offset, int count) {
        return MemorySegment.mismatch(segment, offset, offset + count, zeros, 0, count) < 0;
    }
}
