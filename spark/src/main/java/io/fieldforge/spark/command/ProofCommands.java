package io.fieldforge.spark.command;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fieldforge.InvalidInputException;
import io.fieldforge.circom.format.SnarkJson;
import io.fieldforge.command.Destination;
import io.fieldforge.command.OutputFile;
import io.fieldforge.command.SnarkjsOptions;
import io.fieldforge.formats.JsonFiles;
import io.fieldforge.spark.SparkProver;
import io.fieldforge.spark.internal.RowJob;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** Groth16 and PLONK, which differ only in their keys. */
final class ProofCommands {
    private static final int MAX_FILE_BYTES = 1 << 30;
    private static final String TARGETS =
            "For one proof, where it and its public inputs go. Without them, each proof is a line or a row.";

    private ProofCommands() {}

    @Command(
            name = "groth16",
            description = "Many Groth16 proofs on one key.",
            subcommands = {Prove.class, FullProve.class})
    static final class Groth16 extends SnarkjsOptions {}

    @Command(
            name = "plonk",
            description = "Many PLONK proofs on one key.",
            subcommands = {Prove.class, FullProve.class})
    static final class Plonk extends SnarkjsOptions {}

    abstract static class Proving extends Job {
        @CommandLine.ParentCommand
        private @Nullable Object system;

        @Mixin
        private Destination destination;

        final SparkProver prover(String zkey) {
            list(List.of(zkey));
            return system instanceof Plonk ? SparkProver.plonk(zkey) : SparkProver.groth16(zkey);
        }

        final void deliver(String input, List<String> targets, Supplier<Dataset<Row>> job) {
            if (targets.isEmpty()) {
                deliver(List.of(input), destination, job, Proving::line);
                return;
            }
            if (targets.size() != 2
                    || Parquet.isNamedBy(input)
                    || list(List.of(input)).size() != 1) {
                throw new InvalidInputException("PROOF and PUBLIC go together, and with one proof; for many, use -o");
            }
            List<OutputFile> outputs =
                    targets.stream().map(root().streams()::output).toList();
            Row row = job.get().first();
            if (row.getAs(RowJob.ERROR) != null) {
                throw new InvalidInputException(
                        Outcome.of(row, _ -> JsonFiles.object()).text());
            }
            outputs.getFirst().writeWith(row.getAs("proof"), outputs.getLast(), row.getAs("public"));
        }

        private static JsonNode line(Row row) {
            ObjectNode line = JsonFiles.object().put(FILE, row.<String>getAs(FILE));
            List.of("proof", "public").forEach(name -> line.set(name, SnarkJson.parse(row.getAs(name))));
            return line;
        }
    }

    @Command(name = "prove", description = "Prove witnesses, and verify the proofs.")
    static final class Prove extends Proving {
        @Parameters(index = "0", paramLabel = "ZKEY")
        private String zkey;

        @Parameters(
                index = "1",
                paramLabel = "WTNS",
                description = "A witness, a folder of them, or Parquet with a column witness.")
        private String witnesses;

        @Parameters(
                index = "2..3",
                arity = "0..2",
                paramLabel = "PROOF PUBLIC",
                hideParamSyntax = true,
                description = TARGETS)
        private List<String> targets = new ArrayList<>();

        @Override
        void execute() {
            SparkProver prover = prover(zkey);
            StructType column = new StructType().add("witness", DataTypes.BinaryType);
            deliver(
                    witnesses,
                    targets,
                    () -> prover.prove(rows(
                                    List.of(witnesses),
                                    column,
                                    Secrecy.SECRET,
                                    file -> List.of(List.of(file.bytes(MAX_FILE_BYTES)))))
                            .drop("witness"));
        }
    }

    @Command(name = "fullprove", description = "Compute the witnesses of inputs, and prove them.")
    static final class FullProve extends Proving {
        @Parameters(
                index = "0",
                paramLabel = "INPUT",
                description = "An input.json, a folder of them, or Parquet with a column input.")
        private String inputs;

        @Parameters(index = "1", paramLabel = "WASM")
        private String wasm;

        @Parameters(index = "2", paramLabel = "ZKEY")
        private String zkey;

        @Parameters(
                index = "3..4",
                arity = "0..2",
                paramLabel = "PROOF PUBLIC",
                hideParamSyntax = true,
                description = TARGETS)
        private List<String> targets = new ArrayList<>();

        @Override
        void execute() {
            list(List.of(wasm));
            SparkProver prover = prover(zkey);
            StructType column = new StructType().add("input", DataTypes.StringType);
            // Inputs are secret, so they are not written beside their proofs.
            deliver(
                    inputs,
                    targets,
                    () -> prover.fullProve(
                                    wasm,
                                    rows(
                                            List.of(inputs),
                                            column,
                                            Secrecy.SECRET,
                                            file -> List.of(List.of(file.text(file.bytes(MAX_FILE_BYTES))))))
                            .drop("input"));
        }
    }
}
