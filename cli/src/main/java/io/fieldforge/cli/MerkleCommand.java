package io.fieldforge.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Bn254;
import io.fieldforge.algebra.Field;
import io.fieldforge.command.Arguments;
import io.fieldforge.command.CheckFailedException;
import io.fieldforge.command.Destination;
import io.fieldforge.command.VectorFiles;
import io.fieldforge.compute.FieldVector;
import io.fieldforge.formats.InputFile;
import io.fieldforge.formats.MerkleFiles;
import io.fieldforge.hash.ByteHash;
import io.fieldforge.hash.Digest;
import io.fieldforge.hash.Matrix;
import io.fieldforge.hash.Merkle;
import io.fieldforge.hash.MerkleTree;
import io.fieldforge.hash.Poseidon2;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "merkle",
        description = "Merkle trees over rows of values.",
        subcommands = {MerkleCommand.Commit.class, MerkleCommand.Open.class, MerkleCommand.Verify.class})
final class MerkleCommand {
    private static final double SECONDS_PER_MEGABYTE = 0.02;

    static final int DEFAULT_WIDTH = 16;
    private static final String VALUES =
            "The values, a row a line, or one a line and row after row. The rows are a power of two.";

    static void requireFieldOfPoseidon(Field field) {
        if (!field.equals(Bn254.FR)) {
            throw new InvalidInputException("poseidon is over bn254-fr, not " + field);
        }
    }

    /** The options that say what kind of tree it is. */
    abstract static class TreeCommand extends Subcommand {
        enum Function {
            POSEIDON2,
            POSEIDON,
            KECCAK256,
            SHA256
        }

        @Option(names = "--field", paramLabel = "F", required = true, description = Arguments.FIELD)
        private String fieldName;

        @Option(names = "--columns", paramLabel = "K", required = true, description = "The values in each row.")
        private int columns;

        @Option(
                names = "--function",
                paramLabel = "H",
                description = "poseidon2, by default; poseidon, keccak256 or sha256.")
        private Function function = Function.POSEIDON2;

        @Option(names = "--width", paramLabel = "T", description = "The width of poseidon2; by default 16.")
        private @Nullable Integer width;

        final Field field() {
            return Arguments.field(fieldName);
        }

        final Matrix.Shape shape(long rows) {
            return new Matrix.Shape(rows, Math.multiplyExact(columns, field().degree()));
        }

        final Merkle merkle() {
            if (width != null && function != Function.POSEIDON2) {
                throw new InvalidInputException("only poseidon2 takes --width");
            }
            return switch (function) {
                case POSEIDON2 ->
                    Merkle.of(Poseidon2.of(field().primeField(), Objects.requireNonNullElse(width, DEFAULT_WIDTH)));
                case POSEIDON -> {
                    requireFieldOfPoseidon(field().primeField());
                    yield Merkle.ofPoseidon();
                }
                case KECCAK256 -> Merkle.of(ByteHash.KECCAK_256);
                case SHA256 -> Merkle.of(ByteHash.SHA_256);
            };
        }

        final MerkleFiles forms() {
            return new MerkleFiles(
                    merkle(), field().primeField(), function == Function.KECCAK256 || function == Function.SHA256);
        }

        final void withTree(VectorFiles files, String name, Consumer<MerkleTree> use) {
            Merkle merkle = merkle();
            InputFile file = input(name);
            inScope(Effort.reading(file, SECONDS_PER_MEGABYTE), scope -> {
                FieldVector values = files.rows(scope, field(), columns, file);
                use.accept(file.blaming(() -> merkle.commit(Matrix.ofRows(values, columns))));
            });
        }
    }

    @Command(name = "commit", description = "Print the root.")
    static final class Commit extends TreeCommand {
        @Parameters(paramLabel = "FILE", description = VALUES)
        private String name;

        @Mixin
        private VectorFiles files;

        @Override
        public void run() {
            withTree(files, name, tree -> {
                Digest root = tree.cap().getFirst();
                files.deliver(
                        out -> out.write(MerkleFiles.text(root).getBytes(UTF_8)),
                        expected -> forms().readRoot(expected).equals(root)
                                ? Optional.empty()
                                : Optional.of("the root differs"));
            });
        }
    }

    @Command(name = "open", description = "Print some rows and their proof, as JSON.")
    static final class Open extends TreeCommand {
        @Option(names = "--index", paramLabel = "I", split = ",", required = true, description = "The rows, from 0.")
        private long[] indices;

        @Parameters(paramLabel = "FILE", description = VALUES)
        private String name;

        @Mixin
        private VectorFiles files;

        @Override
        public void run() {
            withTree(files, name, tree -> files.deliverText(MerkleFiles.json(indices, tree.open(indices)) + "\n"));
        }
    }

    @Command(name = "verify", description = "Check an opening against a root.")
    static final class Verify extends TreeCommand {
        @Option(
                names = "--rows",
                paramLabel = "N",
                required = true,
                description = "The rows of the tree, which the prover must not choose.")
        private long rows;

        @Parameters(index = "0", paramLabel = "ROOT", description = "A file with what commit printed.")
        private String rootName;

        @Parameters(index = "1", paramLabel = "OPENING", description = "A file with what open printed.")
        private String openingName;

        @Mixin
        private Destination destination;

        @Override
        public void run() {
            root().requireNamedDevice();
            Merkle merkle = merkle();
            Matrix.Shape shape = shape(rows);
            Digest root = forms().readRoot(input(rootName));
            InputFile file = input(openingName);
            MerkleFiles.Opened opened = forms().readOpening(file);
            if (!file.blaming(() -> merkle.verify(List.of(root), List.of(shape), opened.indices(), opened.opening()))) {
                throw new CheckFailedException(file + ": the rows do not match the root");
            }
            destination.deliverText("OK\n");
        }
    }
}
