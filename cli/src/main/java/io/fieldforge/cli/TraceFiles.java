package io.fieldforge.cli;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.PrimeField;
import io.fieldforge.command.VectorFiles;
import io.fieldforge.compute.FieldVector;
import io.fieldforge.compute.Scope;
import io.fieldforge.formats.InputFile;
import io.fieldforge.formats.Items;
import io.fieldforge.formats.TraceFile;
import io.fieldforge.hash.Matrix;
import io.fieldforge.stark.Air;
import io.fieldforge.stark.Machine;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import picocli.CommandLine.Option;

/** The option that says how traces are stored, and their reading. */
final class TraceFiles {
    private static final double SECONDS_PER_MEGABYTE = 0.2;

    @Option(
            names = "--format",
            paramLabel = "text|binary",
            description =
                    "binary is packed canonical big-endian bytes, row after row. A machine's files then end in .bin.")
    private VectorFiles.Format format = VectorFiles.Format.TEXT;

    /** The files are taken to be about equally large. */
    static Effort effort(Collection<InputFile> files) {
        return seconds -> files.stream()
                .anyMatch(file -> Effort.reading(file, SECONDS_PER_MEGABYTE * files.size())
                        .exceeds(seconds));
    }

    Map<Air, InputFile> fixedIn(String folder, Machine machine, Function<String, InputFile> input) {
        return in(
                folder,
                machine.tables().stream()
                        .filter(air -> !air.fixedColumns().isEmpty())
                        .toList(),
                ".fixed",
                input);
    }

    Map<Air, InputFile> tracesIn(String folder, Machine machine, Function<String, InputFile> input) {
        return in(folder, machine.tables(), "", input.andThen(InputFile::secret));
    }

    /** A matrix for each table, by its name. */
    Map<String, Matrix> read(Scope scope, Map<Air, InputFile> files, Function<Air, List<String>> columns) {
        Map<String, Matrix> matrices = new HashMap<>();
        files.forEach((air, file) -> matrices.put(air.name(), read(scope, air.field(), columns.apply(air), file)));
        return matrices;
    }

    Matrix read(Scope scope, PrimeField field, List<String> columns, InputFile file) {
        scope.engine().prepare(field);
        Function<Items, FieldVector> upload =
                items -> items.decode(bytes -> scope.vector(field, bytes, items.encoding()));
        FieldVector rows = format == VectorFiles.Format.TEXT
                ? TraceFile.read(field, columns, file, upload)
                : Items.mapped(file, Encoding.BIG_ENDIAN, field.byteLength(Encoding.BIG_ENDIAN), upload);
        return file.blaming(() -> Matrix.ofRows(rows, columns.size()));
    }

    private Map<Air, InputFile> in(String folder, List<Air> tables, String suffix, Function<String, InputFile> input) {
        if (!Files.isDirectory(Path.of(folder))) {
            throw new InvalidInputException(folder + ": a machine's traces are in a folder, and this is none");
        }
        Map<Air, InputFile> files = new LinkedHashMap<>();
        String ending = suffix + (format == VectorFiles.Format.TEXT ? ".csv" : ".bin");
        tables.forEach(air ->
                files.put(air, input.apply(Path.of(folder, air.name() + ending).toString())));
        return files;
    }
}
