package io.fieldforge.spark.command;

import io.fieldforge.algebra.Domain;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.Field;
import io.fieldforge.command.NttOptions;
import io.fieldforge.command.VectorFiles;
import io.fieldforge.formats.InputFile;
import io.fieldforge.formats.Spool;
import io.fieldforge.spark.internal.Block;
import io.fieldforge.spark.internal.DistributedNtt;
import io.fieldforge.spark.internal.StoredFile;
import java.util.List;
import java.util.Optional;
import org.apache.spark.api.java.JavaRDD;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "ntt", description = "Evaluate coefficients at G*W^i, in natural order, or undo that.")
final class NttCommand extends Job {
    @Mixin
    private NttOptions options;

    @Option(
            names = "--batch",
            paramLabel = "N",
            description = "The number of transforms, which follow each other in the file; 1 by default.")
    private long batch = 1;

    @Parameters(paramLabel = "FILE", description = "A power of two of values for each transform.")
    private String name;

    @Mixin
    private VectorFiles files;

    @Override
    void execute() {
        Field field = options.field();
        Optional<Parquet> parquet = parquetOutput(files);
        JavaRDD<Block> result = transform(field, root().streams().replaceableInput(name));
        if (parquet.isPresent()) {
            parquet.get().write(Block.toRows(root().session(), result));
            return;
        }
        try (Spool whole = new Spool(false)) {
            result.toLocalIterator().forEachRemaining(block -> whole.write(block.bytes()));
            files.deliver(field, whole.content());
        }
    }

    private JavaRDD<Block> transform(Field field, InputFile file) {
        int each = field.byteLength(Encoding.BIG_ENDIAN);
        if (files.isBinary() || Parquet.isNamedBy(name)) {
            Vector values = vector(name, each);
            // The result may replace the one file that it is a new version of, but not a part of it.
            if (!StoredFile.list(root().context(), name).getFirst().name().equals(name)) {
                list(List.of(name));
            }
            return DistributedNtt.transform(values.blocks(), domain(values.length(), file), batch, options.inverse());
        }
        return files.withElements(
                field,
                file,
                values -> DistributedNtt.transform(
                        blocksOf(values.bytes(), each), domain(values.count(), file), batch, options.inverse()));
    }

    private Domain domain(long values, InputFile file) {
        if (batch < 1 || values % batch != 0) {
            throw file.refusal("its " + values + " values are not a batch of " + batch + " transforms");
        }
        return options.domain(values / batch, file);
    }
}
