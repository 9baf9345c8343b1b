package io.fieldforge.cli;

import io.fieldforge.algebra.Curve;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.Field;
import io.fieldforge.cli.files.ElementSyntax;
import io.fieldforge.cli.files.InputFile;
import io.fieldforge.cli.files.PointSyntax;
import io.fieldforge.cli.files.VectorWriter;
import io.fieldforge.compute.DeviceVector;
import io.fieldforge.compute.FieldVector;
import io.fieldforge.compute.PointVector;
import io.fieldforge.compute.Scope;
import java.lang.foreign.MemorySegment;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options of a command that reads and writes vectors. */
final class VectorFiles extends Destination {
    enum Format { TEXT, BINARY }


    @Option(names = "--format", paramLabel = "text|binary", description = "binary is packed canonical big-endian bytes, in and out.")
    private Format format = Format.TEXT;

    @Option(names = "--compressed", description = "Write points compressed.")
    private boolean compressed;

    FieldVector elements(Scope scope, Field field, InputFile file) {
        Function<MemorySegment, FieldVector> upload = bytes -> scope.vector(field, bytes, Encoding.BIG_ENDIAN);
return format == Format.BINARY ? file.mapped(upload) : new ElementSyntax(field).read(file, upload);
    }

    PointVector points(Scope scope, Curve curve, InputFile file) { return points(scope, curve, file, Encoding.BIG_ENDIAN); }

    void deliver(FieldVector result) { deliver(result, UnaryOperator.identity()); }

    /** {@code normalForm} is applied to the expected vector. */
    void deliver(FieldVector result, UnaryOperator<FieldVector> normalForm) {
        super.deliver(
                out -> VectorWriter.elements(result, format == Format.BINARY, out),
                file -> difference(result, normalForm.apply(elements(result.scope(), result.field(), file)), FieldVector::get));
    }

    void deliver(PointVector result) {
        Encoding encoding = compressed ? result.curve().compressedEncoding() : Encoding.BIG_ENDIAN;
        super.deliver(
                out -> VectorWriter.points(result, encoding, format == Format.BINARY, out),
                file -> difference(result, points(result.scope(), result.curve(), file, encoding), PointVector::get));
    }

    private PointVector points(Scope scope, Curve curve, InputFile file, Encoding ifBinary) {
        if (format == Format.TEXT) { return PointSyntax.read(scope, curve, file); }
        return file.mapped(bytes -> scope.points(curve, bytes, ifBinary));
    }

    

    private static <V extends DeviceVector<V>> Optional<String> difference(V result, V expected, BiFunction<V, Long, ?> item) {
        return result.firstDifference(expected).stream()
                .mapToObj(index -> "the result differs at index " + index + ": "
                        + (index < Math.min(result.length(), expected.length())
                                ? "it is " + item.apply(result, index) + ", not " + item.apply(expected, index)
                                : "it has " + result.length() + " items, not " + expected.length()))
                .findFirst();
    }
}
