package io.fieldforge.internal.compute;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.Field;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.internal.backend.DeviceStream;
import io.fieldforge.internal.backend.FieldOps;
import io.fieldforge.internal.backend.Moves;
import io.fieldforge.internal.backend.Signedness;
import io.fieldforge.internal.backend.Workspace;
import io.fieldforge.internal.backend.gpu.GpuStream;
import io.fieldforge.internal.compiler.ir.routine.Rows;
import io.fieldforge.internal.driver.HostBytes;
import io.fieldforge.internal.driver.Span;
import io.fieldforge.internal.values.ElementCodec;
import io.fieldforge.internal.values.ElementList;
import io.fieldforge.internal.values.HostField;
import io.fieldforge.internal.values.IntegerForm;
import io.fieldforge.spi.Workers;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;

/** Takes elements between the host's bytes and a device, which does the arithmetic and the range check. */
public final class FieldTransfer {
    /** The most that is converted at a time, where that takes a second buffer. */
    static final long PIECE_BYTES = 64 << 20;

    /** For each thread of the Java back end, which has no latency to hide. Larger arrays would stay in the heap long after their use. */
    private static final long HOST_PIECE_BYTES = 1 << 20;

    private static final int SHARE_OF_LONG_PIECES = 64;

    static final long GRAIN = 4096;

    private final Call call;
    private final DeviceStream stream;
    private final Field field;
    private final FieldOps prime;

    public FieldTransfer(Call call, Field field) {
        this.call = call;
        this.stream = call.stream();
        this.field = field;
        this.prime = stream.field(field.primeField());
    }

    public void upload(Span out, HostBytes bytes, Encoding encoding) {
        ElementCodec codec = new ElementCodec(field, encoding);
        if (codec.isPacked()) {
            stream.upload(out, bytes);
        } else {
            inPieces(out, (piece, first) -> {
                byte[] words = new byte[(int) piece.bytes()];
                bytes.forRange(piece.length(), GRAIN, (from, to) -> {
                    byte[] part = new byte[(int) (to - from) * codec.length()];
                    bytes.slice((first + from) * codec.length(), part.length).readInto(MemorySegment.ofArray(part));
                    for (int i = 0; i < to - from; i++) {
                        codec.pack(part, i * codec.length(), words, (int) from + i);
                    }
                });
                stream.upload(piece, MemorySegment.ofArray(words));
            });
        }
        long bad = decode(
                out,
                codec.isPacked()
                        ? IntegerForm.of(encoding)
                        : IntegerForm.of(encoding).repacked());
        if (bad >= 0) {
            throw new InvalidInputException(bad, ElementCodec.pastModulus(field));
        }
    }

    public void download(HostBytes bytes, Span in, Encoding encoding) {
        ElementCodec codec = new ElementCodec(field, encoding);
        // The bus is idle between pieces, so packed elements, which take no array on the host, go in longer ones.
        long roomy = stream instanceof GpuStream && codec.isPacked()
                ? Math.min(
                        stream.backend().budget().largestBuffer(),
                        stream.backend().budget().available() / SHARE_OF_LONG_PIECES)
                : 0;
        inPieces(in, Math.max(pieceBytes(), roomy), (piece, first) -> {
            HostBytes target = bytes.slice(first * codec.length(), piece.length() * codec.length());
            if (codec.isPacked()) {
                encode(target, piece, IntegerForm.of(encoding));
                return;
            }
            byte[] words = words(piece, IntegerForm.of(encoding).repacked());
            target.forRange(piece.length(), GRAIN, (from, to) -> {
                byte[] part = new byte[(int) (to - from) * codec.length()];
                for (int i = 0; i < to - from; i++) {
                    codec.unpack(words, (int) from + i, part, i * codec.length());
                }
                target.slice(from * codec.length(), part.length).fillFrom(MemorySegment.ofArray(part));
            });
        });
    }

    /** Host elements are valid already. */
    public void upload(Span out, List<FieldElement> elements) {
        stream.upload(out, MemorySegment.ofArray(new ElementCodec(field, Encoding.MONTGOMERY).packAll(elements)));
    }

    public List<FieldElement> toList(Span in) {
        ElementCodec codec = new ElementCodec(field, Encoding.MONTGOMERY);
        int size = Math.toIntExact(in.length());
        List<Rows> pieces = new ArrayList<>();
        inPieces(
                in,
                (piece, _) ->
                        pieces.add(codec.readResult(words(piece, IntegerForm.MONTGOMERY), 0, (int) piece.length())));
        return new ElementList(HostField.of(field), pieces, size);
    }

    /** From an array of ints or of longs. */
    public void fromIntegers(Span out, MemorySegment values, int bytesEach, Signedness signedness) {
        Span integers = call.temporary().allocate(out.length(), bytesEach);
        stream.upload(integers, values);
        fromIntegers(out, integers, signedness);
    }

    /** From integers on the device. */
    public void fromIntegers(Span out, Span integers, Signedness signedness) {
        if (field.degree() == 1) {
            prime.fromIntegers(out, integers, signedness);
            return;
        }
        Span lowest = call.temporary().allocate(out.length(), out.itemBytes() / field.degree());
        prime.fromIntegers(lowest, integers, signedness);
        lift(out, lowest);
    }

    /** Makes elements of the prime field the lowest coefficients of this field's. */
    public void lift(Span out, Span lowest) {
        stream.moves().rearrange(coefficients(out), lowest, Moves.Layout.columns(1, 0, field.degree()));
    }

    /** To an array of ints or of longs. */
    public void toIntegers(MemorySegment values, int bytesEach, Span in) {
        Span integers = call.temporary().allocate(in.length(), bytesEach);
        toIntegers(integers, in);
        stream.download(values, integers);
    }

    /** To integers on the device. */
    public void toIntegers(Span integers, Span in) {
        if (field.degree() > 1) {
            throw new IllegalStateException("the elements of " + field + " are not integers");
        }
        long bad = prime.toIntegers(integers, in);
        if (bad >= 0) {
            throw new ArithmeticException("the element at index " + bad + " does not fit in "
                    + (integers.itemBytes() == Long.BYTES ? "a long" : "an int"));
        }
    }

    /** To the 16-bit digits of each coefficient, on the device. */
    public void toDigits(Span digits, Span in) {
        if (in.length() > 0) {
            Span integers = call.temporary().like(coefficients(in));
            prime.encode(integers, coefficients(in), IntegerForm.LITTLE_ENDIAN);
            stream.integers().splitWords(digits, integers.split(Integer.BYTES));
        }
    }

    /** Converts uploaded words in place, and returns the first element that is past the modulus, or −1. */
    long decode(Span elements, IntegerForm form) {
        return Math.floorDiv(prime.decode(coefficients(elements), form), coefficientsPerItem(elements));
    }

    /** The packed little-endian words of elements, or of points. */
    byte[] words(Span items, IntegerForm form) {
        byte[] words = new byte[Math.toIntExact(items.bytes())];
        encode(HostBytes.of(MemorySegment.ofArray(words)), items, form);
        return words;
    }

    /** Calls {@code work} with each piece of the span and the index of its first item. */
    void inPieces(Span span, BiConsumer<Span, Long> work) {
        inPieces(span, pieceBytes(), work);
    }

    private long pieceBytes() {
        return stream instanceof GpuStream ? PIECE_BYTES : HOST_PIECE_BYTES * Workers.threads();
    }

    private static void inPieces(Span span, long bytes, BiConsumer<Span, Long> work) {
        long step = bytes / span.itemBytes();
        for (long first = 0; first < span.length(); first += step) {
            work.accept(span.slice(first, Math.min(step, span.length() - first)), first);
        }
    }

    private void encode(HostBytes target, Span items, IntegerForm form) {
        if (form == IntegerForm.MONTGOMERY) {
            stream.download(target, items);
            return;
        }
        try (Workspace temporary = stream.workspace()) {
            Span encoded = temporary.like(coefficients(items));
            prime.encode(encoded, coefficients(items), form);
            stream.download(target, encoded);
        }
    }

    private Span coefficients(Span items) {
        return items.split(items.itemBytes() / coefficientsPerItem(items));
    }

    private int coefficientsPerItem(Span items) {
        return items.itemBytes() / field.primeField().byteLength(Encoding.MONTGOMERY);
    }
}
