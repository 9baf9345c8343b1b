package io.fieldforge.internal.values;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.fieldforge.DeviceException;
import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Curve;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.internal.arithmetic.curve.CurveModel;
import io.fieldforge.internal.arithmetic.field.FieldArithmetic;
import io.fieldforge.internal.arithmetic.field.SignRule;
import io.fieldforge.internal.compiler.ir.routine.Rows;
import io.fieldforge.spi.Workers;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/** Converts points as {@link ElementCodec} converts elements. Thread-safe. */
public final class PointCodec {
    /** The most points that are checked together. */
    private static final int MAX_BLOCK = 64;

    /** So many fill the widest lanes, and are worth waking a thread for. */
    private static final int MIN_BLOCK = 8;

    private final Curve curve;
    private final Encoding encoding;
    private final ElementCodec coordinates;
    private final PointFlags flags;
    private final int length;
    private final int flagOffset;
    private final int xOffset;

    private final FieldArithmetic field;

    public PointCodec(Curve curve, Encoding encoding) {
        this.curve = curve;
        this.encoding = encoding;
        coordinates = new ElementCodec(curve.baseField(), encoding);
        flags = PointFlags.of(curve, encoding);
        length = coordinates.length() * (encoding.isCompressed() ? 1 : 2) + (flags.ownByte() ? 1 : 0);
        flagOffset = coordinates.isBigEndian() ? 0 : length - 1;
        xOffset = flags.ownByte() && coordinates.isBigEndian() ? 1 : 0;

        field = HostField.of(curve.baseField()).arithmetic();
    }

    public int length() {
        return length;
    }

    public int packedLength() {
        return 2 * coordinates.packedLength();
    }

    public SignRule signRule() {
        return flags.byParity() ? SignRule.PARITY : SignRule.MAGNITUDE;
    }

    /** Whether the encoded points are packed coordinates already, with no flags. Keys and ceremonies have millions of those. */
    public boolean isPacked() {
        return flags.mask() == 0 && coordinates.isPacked();
    }

    /** Packs the encoded points from {@code from} up to {@code to}, and writes the code of each one's marker. */
    public void pack(MemorySegment bytes, int from, int to, byte[] words, byte[] markers) {
        for (int i = from; i < to; i++) {
            markers[i] = pack(bytes, i, words).code();
        }
    }

    /** Copies encoded point {@code index} to {@code words}, which must be zeros there: less its flags, and with no y if it is compressed. */
    private PointMarker pack(MemorySegment bytes, int index, byte[] words) {
        byte[] point = new byte[length];
        MemorySegment.copy(bytes, JAVA_BYTE, (long) index * length, point, 0, length);
        int given = point[flagOffset] & flags.mask();
        point[flagOffset] ^= (byte) given;
        coordinates.pack(point, xOffset, words, 2 * index);
        if (!encoding.isCompressed()) {
            coordinates.pack(point, xOffset + coordinates.length(), words, 2 * index + 1);
        }
        if (given == flags.infinity() && ElementCodec.isZero(point, 0, length)) {
            return PointMarker.INFINITY;
        }
        if (given == flags.finite()) {
            return encoding.isCompressed() ? PointMarker.SIGN_CLEAR : PointMarker.EXPLICIT;
        }
        return given == flags.signSet() ? PointMarker.SIGN_SET : PointMarker.MALFORMED;
    }

    /** Encodes point {@code index} of {@code words}, whose coordinates are in the encoding's form already. */
    public byte[] unpack(byte[] words, int index) {
        byte[] point = new byte[length];
        coordinates.unpack(words, 2 * index, point, xOffset);
        if (!encoding.isCompressed()) {
            coordinates.unpack(words, 2 * index + 1, point, xOffset + coordinates.length());
        }
        int flagValue = flags.finite();
        if (ElementCodec.isZero(words, index * packedLength(), packedLength())) {
            flagValue = flags.infinity();
        } else if (encoding.isCompressed() && signOfY(words, index)) {
            flagValue = flags.signSet();
        }
        point[flagOffset] |= (byte) flagValue;
        return point;
    }

    /** Reads and checks one point; the exception says what is wrong with it. */
    public long[] decode(byte[] bytes) {
        long[] point = decodeOnCurve(bytes);
        if (!HostCurve.of(curve).model().isInfinity(Rows.of(point), 0)) {
            requireInSubgroup(curve, point);
        }
        return point;
    }

    /** Reads and checks points on all threads. The exception says which is the first wrong one, and why. */
    public Rows decodeAll(byte[] bytes) {
        if (bytes.length % length != 0) {
            throw new InvalidInputException("%s bytes are not a whole number of points of %s, which take %s each"
                    .formatted(bytes.length, curve, length));
        }
        CurveModel model = HostCurve.of(curve).model();
        int count = bytes.length / length;
        Rows points = model.points(count);
        int each =
                Math.clamp((long) MIN_BLOCK * Math.ceilDiv(count, MIN_BLOCK * Workers.threads()), MIN_BLOCK, MAX_BLOCK);
        List<Boolean> verdicts = Workers.map(
                Math.ceilDiv(count, each),
                1,
                block -> decodeBlock(bytes, block * each, Math.min(each, count - block * each), points));
        if (verdicts.contains(false)) {
            for (int i = verdicts.indexOf(false) * each; i < count; i++) {
                try {
                    points.set(i, decode(Arrays.copyOfRange(bytes, i * length, (i + 1) * length)));
                } catch (InvalidInputException e) {
                    throw new InvalidInputException(i, e.reason());
                }
            }
        }
        return points;
    }

    /** Returns whether all are valid. */
    private boolean decodeBlock(byte[] bytes, int first, int count, Rows points) {
        byte[] words = new byte[count * packedLength()];
        byte[] markers = new byte[count];
        pack(MemorySegment.ofArray(bytes).asSlice((long) first * length), 0, count, words, markers);
        CurveModel model = HostCurve.of(curve).model();
        try {
            Rows block = coordinates.read(words, 0, 2 * count).every(2);
            BitSet failed = new PointCompletion(model, signRule(), PointChecks.SUBGROUP).run(block, markers);
            points.from(first).setAll(count, block, model.pointWords());
            return failed.isEmpty();
        } catch (InvalidInputException _) {
            return false;
        }
    }

    /** As {@link #decode}, for any point of the whole curve. */
    public long[] decodeOnCurve(byte[] bytes) {
        if (bytes.length != length) {
            throw new InvalidInputException(
                    "a point of %s has %s bytes in %s, not %s".formatted(curve, length, encoding, bytes.length));
        }
        byte[] words = new byte[packedLength()];
        PointMarker marker = pack(MemorySegment.ofArray(bytes), 0, words);
        if (marker == PointMarker.MALFORMED) {
            throw new InvalidInputException("the point's flag bits are not valid in " + encoding);
        }
        long[] point = coordinates.read(words, 0, 2).words();
        if (marker == PointMarker.INFINITY) {
            return point;
        }
        if (marker != PointMarker.EXPLICIT
                && !HostCurve.of(curve)
                        .model()
                        .recoverY(1, Rows.of(point), signRule(), _ -> marker == PointMarker.SIGN_SET)
                        .isEmpty()) {
            throw notOnCurve(curve);
        }
        requireOnCurve(curve, point);
        return point;
    }

    public byte[] encode(long[] point) {
        byte[] words = new byte[packedLength()];
        coordinates.write(words, 0, point);
        return unpack(words, 0);
    }

    /** For the coordinates of a finite point. Where b = 0, the point (0, 0) of order 2 is refused, since it would read as infinity. */
    public static void requireOnCurve(Curve curve, long[] point) {
        CurveModel model = HostCurve.of(curve).model();
        if (!model.offCurve(1, Rows.of(point)).isEmpty()) {
            throw notOnCurve(curve);
        }
        if (model.isInfinity(Rows.of(point), 0)) {
            requireInSubgroup(curve, point);
        }
    }

    /** For a finite point of the curve. */
    public static void requireInSubgroup(Curve curve, long[] point) {
        if (!HostCurve.of(curve).model().outsideSubgroup(1, Rows.of(point)).isEmpty()) {
            throw new InvalidInputException("the point is on the curve, but outside the subgroup " + curve);
        }
    }

    /** Throws unless each point that a device computed is on the curve, or is infinity. */
    public static void checkResults(Curve curve, int count, Rows points) {
        CurveModel model = HostCurve.of(curve).model();
        if (model.offCurve(count, points).stream().anyMatch(row -> !model.isInfinity(points, row))) {
            throw new DeviceException(
                    "the device returned a point that is not on the curve " + curve
                            + ": it is faulty, or was given such a point unchecked",
                    notOnCurve(curve));
        }
    }

    private static InvalidInputException notOnCurve(Curve curve) {
        return new InvalidInputException("the point is not on the curve " + curve);
    }

    private boolean signOfY(byte[] words, int index) {
        int degree = field.type().degree();
        Rows integers = field.rows(1);
        field.prime().load(MemorySegment.ofArray(words), (2L * index + 1) * degree, degree, integers);
        return field.isNegative(integers, signRule());
    }
}
