package io.fieldforge.spark.command;

import io.fieldforge.InvalidInputException;
import io.fieldforge.command.BlobResults;
import io.fieldforge.command.Destination;
import io.fieldforge.command.Trust;
import io.fieldforge.formats.BlobFile;
import io.fieldforge.formats.CellsFile;
import io.fieldforge.formats.InputFile;
import io.fieldforge.formats.JsonFiles;
import io.fieldforge.kzg.EthereumKzg;
import io.fieldforge.spark.SparkKzg;
import io.fieldforge.spark.internal.KzgSetting;
import io.fieldforge.spark.internal.Refusals;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "kzg",
        description = "Ethereum's blobs: commitments, cells and proofs, as a line or a row for each blob.")
final class KzgCommand extends Job {
    private static final StructType BLOB = new StructType().add("blob", DataTypes.BinaryType);

    enum Operation {
        COMMIT,
        CELLS,
        RECOVER,
        VERIFY
    }

    @Parameters(index = "0", paramLabel = "commit|cells|recover|verify")
    private Operation operation;

    @Parameters(
            index = "1..*",
            arity = "1..*",
            paramLabel = "FILE",
            description =
                    "As for the plain command. Parquet has a column blob, or for verify those that commit or cells wrote.")
    private List<String> names;

    @Option(names = "--setup", paramLabel = "FILE", description = "Another trusted setup than Ethereum's.")
    private @Nullable String setup;

    @Mixin
    private Trust trust;

    @Mixin
    private Destination destination;

    @Override
    void execute() {
        list(setup == null ? List.of() : List.of(setup));
        SparkKzg kzg =
                setup == null ? SparkKzg.mainnet() : trust.isInsecure() ? SparkKzg.insecure(setup) : SparkKzg.of(setup);
        if (operation == Operation.COMMIT) {
            deliver(
                    names,
                    destination,
                    () -> kzg.commit(blobs()),
                    row -> BlobResults.json(row.getAs("commitment"), row.getAs("proof")));
        } else if (operation == Operation.CELLS) {
            // The first half of the cells is the blob.
            deliver(
                    names,
                    destination,
                    () -> kzg.cells(blobs()).drop("blob"),
                    row -> CellsFile.json(row.getAs("commitment"), row.getAs("cells"), row.getAs("proofs")));
        } else if (operation == Operation.VERIFY && names.stream().allMatch(Parquet::isNamedBy)) {
            deliver(names, destination, () -> verdicts(kzg, blobs()), _ -> JsonFiles.object());
        } else if (names.stream().anyMatch(Parquet::isNamedBy)
                || destination.output().filter(Parquet::isNamedBy).isPresent()) {
            throw new InvalidInputException("recover takes no Parquet, and verify only from Parquet to Parquet");
        } else {
            onJson(operation == Operation.VERIFY);
        }
    }

    private Dataset<Row> blobs() {
        return rows(
                names,
                BLOB,
                Secrecy.PUBLIC,
                file -> BlobFile.read(file).stream().map(List::<Object>of).toList());
    }

    private static Dataset<Row> verdicts(SparkKzg kzg, Dataset<Row> rows) {
        return (List.of(rows.columns()).contains("cells") ? kzg.verifyCells(rows) : kzg.verifyBlobs(rows))
                .drop("blob", "cells", "proofs");
    }

    private void onJson(boolean verifies) {
        KzgSetting setting = KzgSetting.of(root().context(), setup, trust.isInsecure());
        Outcome.deliver(
                forEachFile(
                        list(names),
                        (_, file) -> Refusals.endingTheJob(() -> setting.with(kzg -> outcomes(kzg, file, verifies)))),
                destination);
    }

    private static List<Outcome> outcomes(EthereumKzg kzg, InputFile file, boolean verifies) {
        try {
            return verifies
                    ? BlobResults.readJson(List.of(file), BlobResults::checksOf).stream()
                            .map(check -> Outcome.of(() -> check.apply(kzg)))
                            .toList()
                    : BlobResults.readJson(List.of(file), CellsFile::allOf).stream()
                            .map(blob -> Outcome.of(() -> BlobResults.recover(kzg, blob) + "\n"))
                            .toList();
        } catch (InvalidInputException e) {
            return List.of(new Outcome(Outcome.Kind.MALFORMED, String.valueOf(e.getMessage())));
        }
    }
}
