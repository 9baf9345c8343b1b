package io.fieldforge.compute;

import io.fieldforge.DeviceException;
import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Curve;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.Point;
import io.fieldforge.algebra.internal.ElementCodec;
import io.fieldforge.algebra.internal.PointCodec;
import io.fieldforge.algebra.internal.Representation;
import io.fieldforge.arithmetic.Affine;
import io.fieldforge.backend.Lane;
import io.fieldforge.backend.PointChecks;
import io.fieldforge.backend.Workspace;
import io.fieldforge.driver.Span;
import io.fieldforge.driver.Workers;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.stream.LongStream;

/** Takes points between the host's bytes and a device. The host only moves bytes and flags. */
final class PointTransfer {
    private final Call call;
    private final Lane lane;
    private final Curve curve;
    private final FieldTransfer coordinates;

    PointTransfer(Call call, Curve curve) {
        this.call = call;
        this.lane = call.lane();
        this.curve = curve;
        this.coordinates = new FieldTransfer(call, curve.baseField());
    }

    void upload(Span out, MemorySegment bytes, Encoding encoding, PointChecks checks) {
        PointCodec codec = new PointCodec(curve, encoding);
        FieldTransfer.inPieces(out, (piece, first) -> {
            MemorySegment source = bytes.asSlice(first * codec.length(), piece.length() * codec.length());
            long bad = uploadPiece(piece, source, encoding, checks);
            if (bad >= 0) {
                throw explain(first + bad, source.asSlice(bad * codec.length(), codec.length()), codec);
            }
        });
    }

    /** Host points are valid already. */
    void upload(Span out, List<Point> points) {
        ElementCodec codec = new ElementCodec(curve.baseField(), Encoding.MONTGOMERY);
        MemorySegment words = MemorySegment.ofArray(new int[Math.toIntExact(out.bytes() / Integer.BYTES)]);
        long index = 0;
        for (Point point : points) {
            Affine affine = Representation.host().affine(curve, point);
            codec.write(words, index++, affine.x());
            codec.write(words, index++, affine.y());
        }
        lane.upload(out, words);
        coordinates.decode(out, false, true);
    }

    /** One point on the device, until the call ends. */
    Span temporary(Point point) {
        Span span = call.temporary().allocate(1, curve.byteLength(Encoding.MONTGOMERY));
        upload(span, List.of(point));
        return span;
    }

    void download(MemorySegment bytes, Span in, Encoding encoding) {
        int length = curve.byteLength(encoding);
        FieldTransfer.inPieces(in, (piece, first) -> {
            MemorySegment words = coordinates.words(piece, encoding == Encoding.MONTGOMERY);
            MemorySegment target = bytes.asSlice(first * length);
            Workers.forRange(target, piece.length(), FieldTransfer.GRAIN, (from, to) -> {
                PointCodec codec = new PointCodec(curve, encoding);
                LongStream.range(from, to).forEach(i -> codec.unpack(words, i, target));
            });
        });
    }

    List<Point> toList(Span in) {
        ElementCodec codec = new ElementCodec(curve.baseField(), Encoding.MONTGOMERY);
        MemorySegment words = coordinates.words(in, true);
        return LongStream.range(0, in.length())
                .mapToObj(i -> new Affine(codec.readResult(words, 2 * i), codec.readResult(words, 2 * i + 1)))
                .map(affine -> Representation.host().point(curve, affine))
                .toList();
    }

    private long uploadPiece(Span out, MemorySegment bytes, Encoding encoding, PointChecks checks) {
        MemorySegment words = MemorySegment.ofArray(new byte[(int) out.bytes()]);
        byte[] markers = new byte[(int) out.length()];
        Workers.forRange(bytes, out.length(), FieldTransfer.GRAIN, (from, to) -> {
            PointCodec codec = new PointCodec(curve, encoding);
            LongStream.range(from, to)
                    .forEach(i -> markers[(int) i] = codec.pack(bytes, i, words).code());
        });
        try (Workspace temporary = lane.workspace()) {
            Span deviceMarkers = temporary.allocate(markers.length, 1);
            lane.upload(deviceMarkers, MemorySegment.ofArray(markers));
            lane.upload(out, words);
            long outOfRange = coordinates.decode(out, false, encoding == Encoding.MONTGOMERY);
            Span inRange = outOfRange < 0 ? out : out.slice(0, outOfRange);
            long invalid = lane.curve(curve)
                    .complete(inRange, deviceMarkers, new PointCodec(curve, encoding).signIsParity(), checks);
            return invalid < 0 ? outOfRange : invalid;
        }
    }

    /** The host decodes the point again, for the reason; and so a faulty device cannot blame good input. */
    private RuntimeException explain(long index, MemorySegment point, PointCodec codec) {
        try {
            codec.decode(point);
            return new DeviceException("the device refused the valid point at index " + index);
        } catch (InvalidInputException e) {
            return new InvalidInputException(index, e.reason());
        }
    }
}
