package io.fieldforge.formats;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Curve;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.compute.PointVector;
import io.fieldforge.compute.Scope;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.Function;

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
    private final WordEncoder encoder;
    private final Encoding compression;
    private final BitSet isCompressed = new BitSet();

    private PointSyntax(Curve curve) {
        this.curve = curve;
        this.coordinate = new ElementSyntax(curve.baseField());
        this.encoder = new WordEncoder(curve.baseField().primeField());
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
        try (PackedItems explicit = new PackedItems(file, curve.byteLength(EXPLICIT), this::writeExplicit);
                PackedItems compressed = new PackedItems(file, curve.byteLength(compression), this::writeCompressed)) {
            explicit.fill(() -> compressed.fill(() -> TextItems.read(file, false, (words, line) -> {
                boolean isShort = words.size() == 1 && !words.getFirst().equalsIgnoreCase("infinity");
                isCompressed.set((int) (explicit.count() + compressed.count()), isShort);
                // Only one of the two has items waiting, so the first refusal is that of the first bad line.
                (isShort ? explicit : compressed).flush();
                (isShort ? compressed : explicit).add(words, 1, line);
            })));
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

    private void writeCompressed(List<String> words, byte[] target, int at) {
        String word = words.getFirst();
        int length = curve.byteLength(compression);
        byte[] bytes = JsonFiles.unhex(word, length)
                .orElseThrow(() -> new InvalidInputException(
                        "%s is not a point of %s: write its coordinates, infinity, or %s hex digits"
                                .formatted(Numbers.quoted(word), curve, 2 * length)));
        System.arraycopy(bytes, 0, target, at, length);
    }

    /** snarkjs writes a third coordinate: 1, or 0 for infinity. */
    private void writeExplicit(List<String> words, byte[] target, int at) {
        if (words.size() == 1) {
            return;
        }
        int degree = curve.baseField().degree();
        if (words.size() != 2 * degree && words.size() != 3 * degree) {
            throw new InvalidInputException(
                    "a point of %s is %s values on a line, but here are %s".formatted(curve, 2 * degree, words.size()));
        }
        target[at] = FINITE;
        encoder.write(words.subList(0, 2 * degree), target, at + 1);
        if (words.size() == 2 * degree) {
            return;
        }
        FieldElement z = coordinate.parse(words.subList(2 * degree, 3 * degree));
        if (z.isZero() && coordinate.parse(words.subList(0, degree)).isZero()) {
            Arrays.fill(target, at, at + curve.byteLength(EXPLICIT), (byte) 0);
        } else if (!z.isOne()) {
            throw new InvalidInputException("a third coordinate must be 1, or 0 with x = 0 for infinity");
        }
    }
}
