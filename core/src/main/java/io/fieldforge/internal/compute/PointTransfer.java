package io.fieldforge.internal.compute;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.fieldforge.DeviceException;
import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Curve;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.Point;
import io.fieldforge.internal.backend.DeviceStream;
import io.fieldforge.internal.backend.Workspace;
import io.fieldforge.internal.backend.gpu.GpuStream;
import io.fieldforge.internal.compiler.ir.routine.Rows;
import io.fieldforge.internal.driver.Span;
import io.fieldforge.internal.values.ElementCodec;
import io.fieldforge.internal.values.HostCurve;
import io.fieldforge.internal.values.IntegerForm;
import io.fieldforge.internal.values.PointChecks;
import io.fieldforge.internal.values.PointCodec;
import io.fieldforge.spi.Workers;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/** Takes points between the host's bytes and a device. The host only moves bytes and flags. */
public final class PointTransfer {
    /** Points whose check is worth waking a thread for. */
    private static final int CHECK_GRAIN = 256;

    private static final int PACKING_GRAIN = 1024;

    private final Call call;
    private final DeviceStream stream;
    private final Curve curve;
    private final FieldTransfer coordinates;

    public PointTransfer(Call call, Curve curve) {
        this.call = call;
        this.stream = call.stream();
        this.curve = curve;
        this.coordinates = new FieldTransfer(call, curve.baseField());
    }

    public void upload(Span out, MemorySegment bytes, Encoding encoding, PointChecks checks) {
        PointCodec codec = new PointCodec(curve, encoding);
        coordinates.inPieces(out, (piece, first) -> {
            MemorySegment source = bytes.asSlice(first * codec.length(), piece.length() * codec.length());
            long bad = uploadPiece(piece, source, encoding, checks);
            if (bad >= 0) {
                throw explain(first + bad, source.asSlice(bad * codec.length(), codec.length()), codec);
            }
        });
    }

    /** Host points are valid already. */
    public void upload(Span out, List<Point> points) {
        ElementCodec codec = new ElementCodec(curve.baseField(), Encoding.MONTGOMERY);
        HostCurve host = HostCurve.of(curve);
        byte[] words = new byte[Math.toIntExact(out.bytes())];
        Point[] indexed = points.toArray(Point[]::new);
        Workers.forRange(indexed.length, FieldTransfer.GRAIN, (from, to) -> {
            for (int i = (int) from; i < to; i++) {
                codec.write(words, 2 * i, host.words(indexed[i]));
            }
        });
        stream.upload(out, MemorySegment.ofArray(words));
    }

    /** One point on the device, until the call ends. */
    public Span temporary(Point point) {
        Span span = call.temporary().allocate(1, curve.byteLength(Encoding.MONTGOMERY));
        upload(span, List.of(point));
        return span;
    }

    public void download(MemorySegment bytes, Span in, Encoding encoding) {
        PointCodec codec = new PointCodec(curve, encoding);
        ElementCodec packed = new ElementCodec(
                curve.baseField(), encoding == Encoding.MONTGOMERY ? encoding : Encoding.LITTLE_ENDIAN);
        coordinates.inPieces(in, (piece, first) -> {
            byte[] words = coordinates.words(piece, IntegerForm.of(encoding).repacked());
            Workers.forRange(bytes, piece.length(), CHECK_GRAIN, (from, to) -> {
                int count = (int) (to - from);
                if (stream instanceof GpuStream) {
                    checked(packed, words, (int) from, count);
                }
                byte[] part = new byte[count * codec.length()];
                for (int i = 0; i < count; i++) {
                    System.arraycopy(codec.unpack(words, (int) from + i), 0, part, i * codec.length(), codec.length());
                }
                MemorySegment.copy(part, 0, bytes, JAVA_BYTE, (first + from) * codec.length(), part.length);
            });
        });
    }

    public List<Point> toList(Span in) {
        ElementCodec codec = new ElementCodec(curve.baseField(), Encoding.MONTGOMERY);
        HostCurve host = HostCurve.of(curve);
        Point[] points = new Point[Math.toIntExact(in.length())];
        coordinates.inPieces(in, (piece, first) -> {
            byte[] words = coordinates.words(piece, IntegerForm.MONTGOMERY);
            Workers.forRange(piece.length(), CHECK_GRAIN, (from, to) -> {
                Rows rows = stream instanceof GpuStream
                        ? checked(codec, words, (int) from, (int) (to - from))
                        : read(codec, words, (int) from, (int) (to - from));
                for (int i = 0; i < to - from; i++) {
                    points[(int) (first + from) + i] = host.point(rows.get(i, rows.step()));
                }
            });
        });
        return Collections.unmodifiableList(Arrays.asList(points));
    }

    /** Nearly any fault of a device leaves a point off its curve, so the host looks at each. */
    private Rows checked(ElementCodec codec, byte[] words, int first, int count) {
        Rows points = read(codec, words, first, count);
        PointCodec.checkResults(curve, count, points);
        return points;
    }

    private static Rows read(ElementCodec codec, byte[] words, int first, int count) {
        return codec.readResult(words, 2 * first, 2 * count).every(2);
    }

    private long uploadPiece(Span out, MemorySegment bytes, Encoding encoding, PointChecks checks) {
        PointCodec codec = new PointCodec(curve, encoding);
        try (Workspace temporary = stream.workspace()) {
            Span markers = temporary.zeroed(out.length(), 1);
            stream.upload(out, codec.isPacked() ? bytes : packed(bytes, codec, markers));
            IntegerForm form = IntegerForm.of(encoding);
            long outOfRange = coordinates.decode(out, codec.isPacked() ? form : form.repacked());
            if (codec.isPacked() && checks == PointChecks.NONE) {
                return outOfRange;
            }
            Span inRange = outOfRange < 0 ? out : out.slice(0, outOfRange);
            long invalid = stream.curve(curve).complete(inRange, markers, codec.signRule(), checks);
            return invalid < 0 ? outOfRange : invalid;
        }
    }

    /** Returns the points' words, and writes their markers. */
    private MemorySegment packed(MemorySegment bytes, PointCodec codec, Span markers) {
        byte[] codes = new byte[(int) markers.length()];
        byte[] words = new byte[codes.length * codec.packedLength()];
        Workers.forRange(
                bytes,
                codes.length,
                PACKING_GRAIN,
                (from, to) -> codec.pack(bytes, (int) from, (int) to, words, codes));
        stream.upload(markers, MemorySegment.ofArray(codes));
        return MemorySegment.ofArray(words);
    }

    /** The host decodes the point again, for the reason; and so a faulty device cannot blame good input. */
    private RuntimeException explain(long index, MemorySegment point, PointCodec codec) {
        try {
            codec.decode(point.toArray(JAVA_BYTE));
            return new DeviceException("the device refused the valid point at index " + index);
        } catch (InvalidInputException e) {
            return new InvalidInputException(index, e.reason());
        }
    }
}
