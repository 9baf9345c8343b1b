package io.fieldforge.cli;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.command.Arguments;
import io.fieldforge.command.CheckFailedException;
import io.fieldforge.command.Destination;
import io.fieldforge.command.OutputFile;
import io.fieldforge.formats.AirFile;
import io.fieldforge.formats.InputFile;
import io.fieldforge.formats.JsonFiles;
import io.fieldforge.formats.MachineFile;
import io.fieldforge.formats.ProofFile;
import io.fieldforge.formats.StarkFile;
import io.fieldforge.hash.Matrix;
import io.fieldforge.stark.Air;
import io.fieldforge.stark.Machine;
import io.fieldforge.stark.MachineProof;
import io.fieldforge.stark.Stark;
import io.fieldforge.stark.StarkProof;
import io.fieldforge.stark.VerifierKey;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "stark",
        description =
                "Prove and verify that traces satisfy an AIR or a machine of several, with Plonky3's proofs. They are not zero-knowledge.",
        subcommands = {StarkCommand.Setup.class, StarkCommand.Prove.class, StarkCommand.Verify.class})
final class StarkCommand {
    private static final int ADVISED_BITS = 100;

    /** A command whose first argument is the AIR. */
    abstract static class OnAir extends Subcommand {
        @Parameters(
                index = "0",
                paramLabel = "AIR",
                description =
                        "A JSON file with the field, and the columns, public values and constraints, or \"tables\" of those.")
        private String airName;

        abstract void run(InputFile file, AirFile statement);

        abstract void run(InputFile file, MachineFile statement);

        @Override
        public final void run() {
            InputFile file = input(airName);
            switch (StarkFile.read(file)) {
                case AirFile single -> {
                    if (!single.air().unreadColumns().isEmpty()) {
                        root().streams()
                                .err()
                                .println(file + ": no constraint reads the columns "
                                        + single.air().unreadColumns());
                    }
                    run(file, single);
                }
                case MachineFile machine -> run(file, machine);
            }
        }
    }

    /** The statement, which prover and verifier both need. */
    abstract static class Statement extends OnAir {
        @Option(
                names = "--public",
                paramLabel = "V,...|FILE",
                description =
                        "The public values, in the AIR's order; for a machine, a JSON file with an array under each table's name.")
        private List<String> publicValues = new ArrayList<>();

        final List<FieldElement> publicValues(Air air) {
            List<String> texts = publicValues.stream()
                    .flatMap(list -> Pattern.compile(",").splitAsStream(list))
                    .toList();
            if (texts.size() != air.publicNames().size()) {
                throw new InvalidInputException(
                        "--public needs a value for each of " + air.publicNames() + ", but has " + texts.size());
            }
            return texts.stream()
                    .map(text -> Arguments.element("--public", air.field(), text.strip()))
                    .toList();
        }

        final Map<String, List<FieldElement>> publicValues(MachineFile statement) {
            if (publicValues.isEmpty()
                    && statement.machine().tables().stream()
                            .allMatch(air -> air.publicNames().isEmpty())) {
                return Map.of();
            }
            if (publicValues.size() != 1) {
                throw new InvalidInputException(
                        "--public needs one JSON file, with an array of public values under the name of each table that has any");
            }
            return statement.readPublicValues(input(publicValues.getFirst()));
        }

        final void advise(InputFile file, Object rows, int bits) {
            if (bits < ADVISED_BITS) {
                root().streams()
                        .err()
                        .println("%s: with %s rows, these parameters give only %s bits of conjectured security"
                                .formatted(file, rows, bits));
            }
        }
    }

    @Command(
            name = "setup",
            description = "Write a machine's key for its verifier: the commitment to its fixed columns.")
    static final class Setup extends OnAir {
        @Parameters(
                index = "1",
                paramLabel = "FOLDER",
                description = "It has NAME.fixed.csv for each table with fixed columns.")
        private String folder;

        @Parameters(index = "2", paramLabel = "KEY", description = "Where the key goes, as JSON.")
        private String keyName;

        @Mixin
        private TraceFiles files;

        @Override
        void run(InputFile file, AirFile statement) {
            throw file.refusal("it has no \"tables\", and a single AIR needs no key");
        }

        @Override
        void run(InputFile file, MachineFile statement) {
            Map<Air, InputFile> fixed = files.fixedIn(folder, statement.machine(), this::input);
            OutputFile output = root().streams().output(keyName);
            VerifierKey key = withScope(
                    TraceFiles.effort(fixed.values()),
                    scope -> statement
                            .machine()
                            .setup(files.read(scope, fixed, Air::fixedColumns))
                            .verifierKey());
            output.write(out -> JsonFiles.writePretty(statement.toJson(key), out));
        }
    }

    @Command(name = "prove", description = "Write the proof of a trace, or of a machine's traces.")
    static final class Prove extends Statement {
        @Parameters(
                index = "1",
                paramLabel = "TRACE|FOLDER",
                description =
                        "A row a line, as CSV. The rows are a power of two. A machine's folder has NAME.csv for each table, and NAME.fixed.csv.")
        private String traceName;

        @Parameters(
                index = "2",
                paramLabel = "PROOF",
                description = "Where the proof goes: as postcard if the name ends in .postcard, and else as JSON.")
        private String proofName;

        @Mixin
        private TraceFiles files;

        @Override
        void run(InputFile file, AirFile statement) {
            Air air = statement.air();
            Stark stark = file.blaming(() -> Stark.of(air, statement.parameters()));
            List<FieldElement> values = publicValues(air);
            InputFile trace = input(traceName).secret();
            OutputFile output = root().streams().output(proofName);
            StarkProof proof = withScope(TraceFiles.effort(List.of(trace)), scope -> {
                Matrix matrix = files.read(scope, air.field(), air.columns(), trace);
                return trace.blaming(() -> stark.prove(matrix, values));
            });
            output.write(out -> out.write(ProofFile.content(proofName, proof::toJson, proof::toPostcard)));
            advise(file, 1L << proof.logRows(), stark.conjecturedSecurityBits(1L << proof.logRows()));
        }

        @Override
        void run(InputFile file, MachineFile statement) {
            Machine machine = statement.machine();
            Map<String, List<FieldElement>> values = publicValues(statement);
            Map<Air, InputFile> fixed = files.fixedIn(traceName, machine, this::input);
            Map<Air, InputFile> traces = files.tracesIn(traceName, machine, this::input);
            OutputFile output = root().streams().output(proofName);
            MachineProof proof = withScope(
                    TraceFiles.effort(traces.values()),
                    scope -> machine.setup(files.read(scope, fixed, Air::fixedColumns))
                            .prove(scope, files.read(scope, traces, Air::columns), values));
            output.write(out -> out.write(ProofFile.content(proofName, proof::toJson, proof::toPostcard)));
            advise(file, "these", machine.conjecturedSecurityBits(machine.rowsOf(proof)));
        }
    }

    @Command(name = "verify", description = "Check a proof.")
    static final class Verify extends Statement {
        @Parameters(index = "1", paramLabel = "PROOF", description = "The proof, as JSON or postcard.")
        private String proofName;

        @Option(
                names = "--key",
                paramLabel = "KEY",
                description = "What setup wrote, for a machine with fixed columns.")
        private @Nullable String keyName;

        @Mixin
        private ClaimedRows rows;

        @Mixin
        private Destination destination;

        @Override
        void run(InputFile file, AirFile statement) {
            Stark stark = file.blaming(() -> Stark.of(statement.air(), statement.parameters()));
            List<FieldElement> values = publicValues(statement.air());
            root().requireNamedDevice();
            if (keyName != null) {
                throw file.refusal("it has no \"tables\", so it takes no --key");
            }
            OptionalLong claimed = rows.of(statement.air());
            InputFile proofFile = input(proofName);
            StarkProof proof = ProofFile.read(proofFile, stark::proofFromJson, stark::proofFromPostcard);
            if (claimed.isPresent() && Long.numberOfTrailingZeros(claimed.getAsLong()) != proof.logRows()) {
                throw new CheckFailedException("%s: the proof is of 2^%s rows, not of %s"
                        .formatted(proofFile, proof.logRows(), claimed.getAsLong()));
            }
            long proved = 1L << proof.logRows();
            conclude(proofFile, stark.verify(proof, values), proved);
            advise(file, proved, stark.conjecturedSecurityBits(proved));
        }

        @Override
        void run(InputFile file, MachineFile statement) {
            Machine machine = statement.machine();
            Map<String, List<FieldElement>> values = publicValues(statement);
            root().requireNamedDevice();
            if (keyName == null
                    && machine.tables().stream()
                            .anyMatch(air -> !air.fixedColumns().isEmpty())) {
                throw file.refusal("this machine has fixed columns, so it needs the --key that 'stark setup' writes");
            }
            VerifierKey key = keyName == null ? VerifierKey.NONE : statement.readKey(input(keyName));
            Optional<Map<String, Long>> claimed = rows.of(machine, key);
            // Heights at which no proof is sound are a fault of the statement, and this says why.
            claimed.ifPresent(machine::conjecturedSecurityBits);
            InputFile proofFile = input(proofName);
            MachineProof proof = ProofFile.read(proofFile, machine::proofFromJson, machine::proofFromPostcard);
            Map<String, Long> proved = machine.rowsOf(proof);
            if (!claimed.orElse(proved).equals(proved)) {
                throw new CheckFailedException(
                        "%s: the proof is of %s rows, not of %s".formatted(proofFile, proved, claimed.get()));
            }
            conclude(proofFile, machine.verify(key, proof, values, proved), proved);
            advise(file, "these", machine.conjecturedSecurityBits(proved));
        }

        private void conclude(InputFile proofFile, boolean isValid, Object provedRows) {
            if (!isValid) {
                throw new CheckFailedException(proofFile + ": the proof is not valid");
            }
            if (rows.areAny()) {
                root().streams().err().println(proofFile + ": the proof is of " + provedRows + " rows");
            }
            destination.deliverText("OK\n");
        }
    }
}
