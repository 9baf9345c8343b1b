package io.fieldforge.formats;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Curve;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.compute.PointVector;
import io.fieldforge.compute.Scope;
import java.nio.ByteBuffer;
import java.util.BitSet;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Gatherers;

/**
 * Points as text: coordinates, "infinity", or compressed hex. The host only sorts them by form; the device
 * decompresses and checks them.
 */
public final class PointSyntax {
    /** It marks infinity, so that "0 0" is refused like any other point that is off the curve. */
    private static final Encoding EXPLICIT = Encoding.SEC1_UNCOMPRESSED;

    private static final byte FINITE = 4;

    private final Curve curve;
    private final ElementSyntax coordinate;
    private final Encoding compression;
    private final BitSet isCompressed = new BitSet();

    private PointSyntax(Curve curve) {
        this.curve = curve;
        this.coordinate = new ElementSyntax(curve.baseField());
        this.compression = curve.compressedEncoding();
    }

    /** Reads the points, and checks them on the scope's device. */
    public static PointVector read(Scope scope, Curve curve, InputFile file) {
        PointSyntax syntax = new PointSyntax(curve);
        Function<Items, PointVector> upload = part -> part.decode(bytes -> scope.points(curve, bytes, part.encoding()));
        return syntax.read(
                file,
                parts -> scope.tidy(
                        () -> syntax.interleave(upload.apply(parts.getFirst()), upload.apply(parts.getLast()))));
    }

    /** Gives {@code use} the points that are written out, and then the compressed ones. */
    public static <T> T read(Curve curve, InputFile file, Function<List<Items>, T> use) {
        return new PointSyntax(curve).read(file, use);
    }

    private <T> T read(InputFile file, Function<List<Items>, T> use) {
        try (PackedItems explicit = new PackedItems(file, curve.byteLength(EXPLICIT));
                PackedItems compressed = new PackedItems(file, curve.byteLength(compression))) {
            TextItems.read(file, false, (words, line) -> {
                if (words.size() == 1 && !words.getFirst().equalsIgnoreCase("infinity")) {
                    isCompressed.set((int) (explicit.count() + compressed.count()));
                    compressed.add(compressedBytes(words.getFirst()), line);
                } else {
                    explicit.add(explicitBytes(words), line);
                }
            });
            BitSet isExplicit = (BitSet) isCompressed.clone();
            isExplicit.flip(0, (int) (explicit.count() + compressed.count()));
            return use.apply(
                    List.of(explicit.items(EXPLICIT, isExplicit), compressed.items(compression, isCompressed)));
        }
    }

    private PointVector interleave(PointVector explicit, PointVector compressed) {
        if (explicit.length() == 0 || compressed.length() == 0) {
            return explicit.length() == 0 ? compressed : explicit;
        }
        long[] sources = new long[(int) (explicit.length() + compressed.length())];
        long nextExplicit = 0;
        long nextCompressed = explicit.length();
        for (int i = 0; i < sources.length; i++) {
            sources[i] = isCompressed.get(i) ? nextCompressed++ : nextExplicit++;
        }
        return explicit.concat(compressed).gather(explicit.scope().indices(sources));
    }

    private byte[] compressedBytes(String word) {
        int length = curve.byteLength(compression);
        return JsonFiles.unhex(word, length)
                .orElseThrow(() -> new InvalidInputException(
                        "%s is not a point of %s: write its coordinates, infinity, or %s hex digits"
                                .formatted(Numbers.quoted(word), curve, 2 * length)));
    }

    /** snarkjs writes a third coordinate: 1, or 0 for infinity. */
    private byte[] explicitBytes(List<String> words) {
        ByteBuffer bytes = ByteBuffer.allocate(curve.byteLength(EXPLICIT));
        if (words.size() == 1) {
            return bytes.array();
        }
        int degree = curve.baseField().degree();
        if (words.size() != 2 * degree && words.size() != 3 * degree) {
            throw new InvalidInputException(
                    "a point of %s is %s values on a line, but here are %s".formatted(curve, 2 * degree, words.size()));
        }
        List<FieldElement> parts = words.stream()
                .gather(Gatherers.windowFixed(degree))
                .map(coordinate::parse)
                .toList();
        if (parts.size() == 2 || parts.getLast().isOne()) {
            bytes.put(FINITE)
                    .put(parts.get(0).toBytes(EXPLICIT))
                    .put(parts.get(1).toBytes(EXPLICIT));
        } else if (!parts.getLast().isZero() || !parts.getFirst().isZero()) {
            throw new InvalidInputException("a third coordinate must be 1, or 0 with x = 0 for infinity");
        }
        return bytes.array();
    }
}
