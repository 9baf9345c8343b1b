package io.fieldforge.compute;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.Field;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.algebra.internal.ElementCodec;
import io.fieldforge.algebra.internal.Representation;
import io.fieldforge.backend.FieldOps;
import io.fieldforge.backend.Lane;
import io.fieldforge.backend.Workspace;
import io.fieldforge.driver.Span;
import io.fieldforge.driver.Workers;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.LongStream;

/** Takes elements between the host's bytes and a device, which does the arithmetic and the range check. */
final class FieldTransfer {
    /** The most that is converted at a time, where that takes a second buffer. */
    static final long PIECE_BYTES = 64 << 20;

    static final long GRAIN = 4096;

    private final Call call;
    private final Lane lane;
    private final Field field;
    private final FieldOps prime;

    FieldTransfer(Call call, Field field) {
        this.call = call;
        this.lane = call.lane();
        this.field = field;
        this.prime = lane.field(field.primeField());
    }

    void upload(Span out, MemorySegment bytes, Encoding encoding) {
        ElementCodec codec = new ElementCodec(field, encoding);
        if (codec.isPacked()) {
            lane.upload(out, bytes);
        } else {
            inPieces(out, (piece, first) -> {
                MemorySegment words = MemorySegment.ofArray(new byte[(int) piece.bytes()]);
                Workers.forRange(
                        bytes,
                        piece.length(),
                        GRAIN,
                        (from, to) -> LongStream.range(from, to)
                                .forEach(i -> codec.pack(bytes, (first + i) * codec.length(), words, i)));
                lane.upload(piece, words);
            });
        }
        long bad = decode(out, codec.isPacked() && codec.isBigEndian(), codec.isMontgomery());
        if (bad >= 0) {
            throw new InvalidInputException(bad, ElementCodec.pastModulus(field));
        }
    }

    void download(MemorySegment bytes, Span in, Encoding encoding) {
        ElementCodec codec = new ElementCodec(field, encoding);
        inPieces(in, (piece, first) -> {
            MemorySegment target = bytes.asSlice(first * codec.length(), piece.length() * codec.length());
            if (codec.isPacked()) {
                encode(target, piece, codec.isBigEndian(), codec.isMontgomery());
                return;
            }
            MemorySegment words = words(piece, codec.isMontgomery());
            Workers.forRange(
                    target,
                    piece.length(),
                    GRAIN,
                    (from, to) -> LongStream.range(from, to)
                            .forEach(i -> codec.unpack(words, i, target, i * codec.length())));
        });
    }

    List<FieldElement> toList(Span in) {
        ElementCodec codec = new ElementCodec(field, Encoding.MONTGOMERY);
        MemorySegment words = words(in, true);
        return LongStream.range(0, in.length())
                .mapToObj(i -> Representation.host().element(field, codec.readResult(words, i)))
                .toList();
    }

    void fromLongs(Span out, long[] values) {
        long[] coefficients = values;
        if (field.degree() > 1) {
            coefficients = new long[Math.multiplyExact(field.degree(), values.length)];
            for (int i = 0; i < values.length; i++) {
                coefficients[field.degree() * i] = values[i];
            }
        }
        Span longs = call.temporary().allocate(coefficients.length, Long.BYTES);
        lane.upload(longs, MemorySegment.ofArray(coefficients));
        prime.fromLongs(coefficients(out), longs);
    }

    long[] toLongs(Span in) {
        if (field.degree() > 1) {
            throw new IllegalStateException("the elements of " + field + " are not integers");
        }
        long[] values = new long[Math.toIntExact(in.length())];
        Span longs = call.temporary().allocate(values.length, Long.BYTES);
        long bad = prime.toLongs(longs, in);
        if (bad >= 0) {
            throw new ArithmeticException("the element at index " + bad + " does not fit in a long");
        }
        lane.download(MemorySegment.ofArray(values), longs);
        return values;
    }

    /** Converts uploaded words in place, and returns the first element that is past the modulus, or −1. */
    long decode(Span elements, boolean bigEndian, boolean montgomery) {
        return Math.floorDiv(
                prime.decode(coefficients(elements), bigEndian, montgomery), coefficientsPerItem(elements));
    }

    /** The packed little-endian words of elements, or of points. */
    MemorySegment words(Span items, boolean montgomery) {
        MemorySegment words = MemorySegment.ofArray(new int[Math.toIntExact(items.bytes() / Integer.BYTES)]);
        encode(words, items, false, montgomery);
        return words;
    }

    /** Calls {@code work} with each piece of the span and the index of its first item. */
    static void inPieces(Span span, BiConsumer<Span, Long> work) {
        long step = PIECE_BYTES / span.itemBytes();
        for (long first = 0; first < span.length(); first += step) {
            work.accept(span.slice(first, Math.min(step, span.length() - first)), first);
        }
    }

    private void encode(MemorySegment target, Span items, boolean bigEndian, boolean montgomery) {
        if (montgomery && prime.keepsPackedMontgomery()) {
            lane.download(target, items);
            return;
        }
        try (Workspace temporary = lane.workspace()) {
            Span encoded = temporary.like(coefficients(items));
            prime.encode(encoded, coefficients(items), bigEndian, montgomery);
            lane.download(target, encoded);
        }
    }

    private Span coefficients(Span items) {
        return items.split(items.itemBytes() / coefficientsPerItem(items));
    }

    private int coefficientsPerItem(Span items) {
        return items.itemBytes() / field.primeField().byteLength(Encoding.MONTGOMERY);
    }
}
