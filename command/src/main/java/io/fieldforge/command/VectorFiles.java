package io.fieldforge.command;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Curve;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.Field;
import io.fieldforge.algebra.Point;
import io.fieldforge.compute.DeviceVector;
import io.fieldforge.compute.Engine;
import io.fieldforge.compute.FieldVector;
import io.fieldforge.compute.PointVector;
import io.fieldforge.compute.Scope;
import io.fieldforge.formats.ElementSyntax;
import io.fieldforge.formats.InputFile;
import io.fieldforge.formats.Items;
import io.fieldforge.formats.PointSyntax;
import io.fieldforge.formats.VectorWriter;
import java.lang.foreign.MemorySegment;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.LongFunction;
import java.util.function.UnaryOperator;
import picocli.CommandLine.Option;

/** The options of a command that reads and writes vectors. */
public final class VectorFiles extends Destination {
    public enum Format {
        TEXT,
        BINARY
    }

    @Option(
            names = "--format",
            paramLabel = "text|binary",
            description = "binary is packed canonical big-endian bytes, in and out.")
    private Format format = Format.TEXT;

    @Option(names = "--compressed", description = "Write points compressed.")
    private boolean compressed;

    public boolean isBinary() {
        return format == Format.BINARY;
    }

    public FieldVector elements(Scope scope, Field field, InputFile file) {
        return rows(scope, field, 1, file);
    }

    /** As text, the elements may also stand in a table of that many columns. */
    public FieldVector rows(Scope scope, Field field, int columns, InputFile file) {
        return withRows(
                field, columns, file, items -> items.decode(bytes -> scope.vector(field, bytes, items.encoding())));
    }

    public <T> T withElements(Field field, InputFile file, Function<Items, T> use) {
        return withRows(field, 1, file, use);
    }

    private <T> T withRows(Field field, int columns, InputFile file, Function<Items, T> use) {
        return format == Format.BINARY
                ? Items.mapped(file, Encoding.BIG_ENDIAN, field.byteLength(Encoding.BIG_ENDIAN), use)
                : new ElementSyntax(field).read(file, columns, use);
    }

    /** The points, in one part for each encoding that the file has. */
    private <T> T withPoints(Curve curve, InputFile file, Function<List<Items>, T> use) {
        return format == Format.BINARY
                ? Items.mapped(
                        file,
                        Encoding.BIG_ENDIAN,
                        curve.byteLength(Encoding.BIG_ENDIAN),
                        items -> use.apply(List.of(items)))
                : PointSyntax.read(curve, file, use);
    }

    /** Reads an MSM's two files, and adds up what {@code msm} makes of each part of the points, with its big-endian scalars. */
    public Point sumOfParts(
            Curve curve, InputFile pointsFile, InputFile scalarsFile, BiFunction<Items, MemorySegment, Point> msm) {
        return withPoints(
                curve,
                pointsFile,
                parts -> withElements(curve.scalarField(), scalarsFile, scalars -> {
                    requireEqualCounts(
                            pointsFile, parts.stream().mapToLong(Items::count).sum(), scalarsFile, scalars.count());
                    Point sum = curve.infinity();
                    for (Items points : parts) {
                        try {
                            sum = sum.add(msm.apply(points, scalars.beside(points)));
                        } catch (InvalidInputException e) {
                            throw (e.reason().startsWith("scalars") ? scalars : points).refusal(e);
                        }
                    }
                    return sum;
                }));
    }

    public static void requireEqualCounts(InputFile pointsFile, long points, InputFile scalarsFile, long scalars) {
        if (points != scalars) {
            throw scalarsFile.refusal("it has %s scalars, and %s has %s points".formatted(scalars, pointsFile, points));
        }
    }

    /** Big-endian elements. */
    public void deliver(Field field, MemorySegment result) {
        int each = field.byteLength(Encoding.BIG_ENDIAN);
        super.deliver(
                out -> VectorWriter.elements(field, result, format == Format.BINARY, out),
                file -> withElements(field, file, expected -> {
                    long byteIndex = result.mismatch(expected.bytes());
                    return difference(
                            byteIndex < 0 ? OptionalLong.empty() : OptionalLong.of(byteIndex / each),
                            result.byteSize() / each,
                            expected.count(),
                            index -> "0x"
                                    + HexFormat.of()
                                            .formatHex(result.asSlice(index * each, each)
                                                    .toArray(JAVA_BYTE)));
                }));
    }

    public PointVector points(Scope scope, Curve curve, InputFile file) {
        return points(scope, curve, file, Encoding.BIG_ENDIAN);
    }

    public void deliver(FieldVector result) {
        deliver(result, UnaryOperator.identity());
    }

    /** {@code normalForm} is applied to the expected vector. */
    public void deliver(FieldVector result, UnaryOperator<FieldVector> normalForm) {
        super.deliver(
                out -> VectorWriter.elements(result, format == Format.BINARY, out),
                file -> difference(
                        result, normalForm.apply(elements(result.scope(), result.field(), file)), FieldVector::get));
    }

    public void deliver(Point result) {
        try (Engine java = Engine.open("cpu")) {
            deliver(java.scope().points(result.curve(), List.of(result)));
        }
    }

    public void deliver(PointVector result) {
        Encoding encoding = compressed ? result.curve().compressedEncoding() : Encoding.BIG_ENDIAN;
        super.deliver(
                out -> VectorWriter.points(result, encoding, format == Format.BINARY, out),
                file -> difference(result, points(result.scope(), result.curve(), file, encoding), PointVector::get));
    }

    private PointVector points(Scope scope, Curve curve, InputFile file, Encoding ifBinary) {
        if (format == Format.TEXT) {
            return PointSyntax.read(scope, curve, file);
        }
        return file.mapped(bytes -> scope.points(curve, bytes, ifBinary));
    }

    private static <V extends DeviceVector<V>> Optional<String> difference(
            V result, V expected, BiFunction<V, Long, ?> item) {
        return difference(
                result.firstDifference(expected),
                result.length(),
                expected.length(),
                index -> item.apply(result, index));
    }

    private static Optional<String> difference(
            OptionalLong first, long length, long expectedLength, LongFunction<?> item) {
        return first.stream()
                .mapToObj(index -> "the result differs at index " + index + ": "
                        + (index < Math.min(length, expectedLength)
                                ? "it is " + item.apply(index)
                                : "it has " + length + " items, not " + expectedLength))
                .findFirst();
    }
}
