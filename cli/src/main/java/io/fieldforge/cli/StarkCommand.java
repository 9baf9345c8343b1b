package io.fieldforge.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.algebra.PrimeField;
import io.fieldforge.cli.files.AirFile;
import io.fieldforge.cli.files.InputFile;
import io.fieldforge.cli.files.Items;
import io.fieldforge.cli.files.OutputFile;
import io.fieldforge.cli.files.TraceFile;
import io.fieldforge.compute.FieldVector;
import io.fieldforge.hash.Matrix;
import io.fieldforge.stark.Stark;
import io.fieldforge.stark.StarkProof;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "stark",
        description =
                "Prove and verify that a trace satisfies an AIR, with Plonky3's proofs. They are not zero-knowledge.",
        subcommands = {StarkCommand.Prove.class, StarkCommand.Verify.class})
final class StarkCommand {
    private static final double SECONDS_PER_MEGABYTE = 0.2;

    private static final int ADVISED_BITS = 100;

    /** The statement, which prover and verifier both need. */
    abstract static class Statement extends Subcommand {
        @Parameters(
                index = "0",
                paramLabel = "AIR",
                description = "A JSON file with the field, columns, public values and constraints.")
        private String airName;

        @Option(
                names = "--public",
                paramLabel = "V",
                split = ",",
                description = "The public values, in the AIR's order.")
        private List<String> publicValues = new ArrayList<>();

        abstract void run(AirFile statement, Stark stark, List<FieldElement> values);

        @Override
        public final void run() {
            InputFile file = input(airName);
            AirFile statement = AirFile.read(file);
            Stark stark = file.blaming(() -> Stark.of(statement.air(), statement.parameters()));
            List<String> names = statement.air().publicNames();
            if (publicValues.size() != names.size()) {
                throw new InvalidInputException(
                        "--public needs a value for each of " + names + ", but has " + publicValues.size());
            }
            run(
                    statement,
                    stark,
                    publicValues.stream()
                            .map(text -> Arguments.element(
                                    "--public", statement.air().field(), text.strip()))
                            .toList());
            if (stark.conjecturedSecurityBits() < ADVISED_BITS) {
                root().streams()
                        .err()
                        .println(file + ": these parameters give only " + stark.conjecturedSecurityBits()
                                + " bits of conjectured security");
            }
        }
    }

    @Command(name = "prove", description = "Write the proof of a trace.")
    static final class Prove extends Statement {
        @Parameters(
                index = "1",
                paramLabel = "TRACE",
                description = "A row a line, as CSV. The rows are a power of two.")
        private String traceName;

        @Parameters(index = "2", paramLabel = "PROOF", description = "Where the proof goes, as JSON.")
        private String proofName;

        @Option(
                names = "--format",
                paramLabel = "text|binary",
                description = "binary is packed canonical big-endian bytes, row after row.")
        private VectorFiles.Format format = VectorFiles.Format.TEXT;

        @Override
        void run(AirFile statement, Stark stark, List<FieldElement> values) {
            InputFile file = input(traceName);
            OutputFile output = root().streams().output(proofName);
            PrimeField field = statement.air().field();
            inScope(Effort.reading(file, SECONDS_PER_MEGABYTE), scope -> {
                Function<Items, FieldVector> upload =
                        items -> items.decode(bytes -> scope.vector(field, bytes, items.encoding()));
                FieldVector rows = format == VectorFiles.Format.TEXT
                        ? TraceFile.read(statement.air(), file, upload)
                        : Items.mapped(file, Encoding.BIG_ENDIAN, field.byteLength(Encoding.BIG_ENDIAN), upload);
                StarkProof proof = file.blaming(() -> stark.prove(
                        Matrix.ofRows(rows, statement.air().columns().size()), values));
                output.write(out -> out.write(proof.toJson().getBytes(UTF_8)));
            });
        }
    }

    @Command(name = "verify", description = "Check a proof.")
    static final class Verify extends Statement {
        @Parameters(index = "1", paramLabel = "PROOF", description = "The proof, as JSON.")
        private String proofName;

        @Mixin
        private Destination destination;

        @Override
        void run(AirFile statement, Stark stark, List<FieldElement> values) {
            root().requireNamedDevice();
            InputFile file = input(proofName);
            if (!stark.verify(file.blaming(() -> file.read(stark::proofFromJson)), values)) {
                throw new CheckFailedException(file + ": the proof is not valid");
            }
            destination.deliverText("OK\n");
        }
    }
}
