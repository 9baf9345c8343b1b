package io.fieldforge.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.algebra.PrimeField;
import io.fieldforge.command.Arguments;
import io.fieldforge.command.CheckFailedException;
import io.fieldforge.command.Destination;
import io.fieldforge.command.OutputFile;
import io.fieldforge.command.VectorFiles;
import io.fieldforge.compute.FieldVector;
import io.fieldforge.formats.AirFile;
import io.fieldforge.formats.InputFile;
import io.fieldforge.formats.Items;
import io.fieldforge.formats.TraceFile;
import io.fieldforge.hash.Matrix;
import io.fieldforge.stark.Air;
import io.fieldforge.stark.Stark;
import io.fieldforge.stark.StarkProof;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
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

        /** Returns the rows of the trace that was proved. */
        abstract long run(AirFile statement, Stark stark, List<FieldElement> values);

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
            long rows = run(
                    statement,
                    stark,
                    publicValues.stream()
                            .map(text -> Arguments.element(
                                    "--public", statement.air().field(), text.strip()))
                            .toList());
            int bits = stark.conjecturedSecurityBits(rows);
            if (bits < ADVISED_BITS) {
                root().streams()
                        .err()
                        .println("%s: with %s rows, these parameters give only %s bits of conjectured security"
                                .formatted(file, rows, bits));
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
        long run(AirFile statement, Stark stark, List<FieldElement> values) {
            InputFile file = input(traceName).secret();
            OutputFile output = root().streams().output(proofName);
            PrimeField field = statement.air().field();
            return withScope(Effort.reading(file, SECONDS_PER_MEGABYTE), scope -> {
                Function<Items, FieldVector> upload =
                        items -> items.decode(bytes -> scope.vector(field, bytes, items.encoding()));
                FieldVector rows = format == VectorFiles.Format.TEXT
                        ? TraceFile.read(statement.air(), file, upload)
                        : Items.mapped(file, Encoding.BIG_ENDIAN, field.byteLength(Encoding.BIG_ENDIAN), upload);
                StarkProof proof = file.blaming(() -> stark.prove(
                        Matrix.ofRows(rows, statement.air().columns().size()), values));
                output.write(out -> out.write(proof.toJson().getBytes(UTF_8)));
                return 1L << proof.logRows();
            });
        }
    }

    @Command(name = "verify", description = "Check a proof.")
    static final class Verify extends Statement {
        @Parameters(index = "1", paramLabel = "PROOF", description = "The proof, as JSON.")
        private String proofName;

        @Option(
                names = "--rows",
                paramLabel = "N|any",
                description =
                        "The rows that the trace must have, unless the AIR's file says it; any lets the prover choose.")
        private @Nullable String rows;

        @Mixin
        private Destination destination;

        @Override
        long run(AirFile statement, Stark stark, List<FieldElement> values) {
            root().requireNamedDevice();
            OptionalLong claimed = claimedRows(statement.air());
            InputFile file = input(proofName);
            StarkProof proof = file.blaming(() -> file.read(stark::proofFromJson));
            if (claimed.isPresent() && Long.numberOfTrailingZeros(claimed.getAsLong()) != proof.logRows()) {
                throw new CheckFailedException("%s: the proof is of 2^%s rows, not of %s"
                        .formatted(file, proof.logRows(), claimed.getAsLong()));
            }
            if (!stark.verify(proof, values)) {
                throw new CheckFailedException(file + ": the proof is not valid");
            }
            long proved = 1L << proof.logRows();
            if (claimed.isEmpty()) {
                root().streams().err().println(file + ": the proof is of " + proved + " rows");
            }
            destination.deliverText("OK\n");
            return proved;
        }

        private OptionalLong claimedRows(Air air) {
            if (rows == null && air.rows().isEmpty()) {
                throw new InvalidInputException(
                        "a proof of a shorter trace proves less: give --rows N, or \"rows\" in the AIR's file, or --rows any");
            }
            if (rows == null || rows.equalsIgnoreCase("any")) {
                return air.rows();
            }
            if (!rows.matches("\\d{1,18}") || Long.bitCount(Long.parseLong(rows)) != 1) {
                throw new InvalidInputException("--rows is a power of two, or any, not '" + rows + "'");
            }
            long given = Long.parseLong(rows);
            if (air.rows().orElse(given) != given) {
                throw new InvalidInputException("--rows is " + given + ", and the AIR's file says "
                        + air.rows().getAsLong());
            }
            return OptionalLong.of(given);
        }
    }
}
