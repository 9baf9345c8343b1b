package io.fieldforge.cli;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Field;
import io.fieldforge.command.Arguments;
import io.fieldforge.command.VectorFiles;
import io.fieldforge.compute.FieldVector;
import io.fieldforge.formats.InputFile;
import io.fieldforge.hash.Poseidon;
import io.fieldforge.hash.Poseidon2;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "hash", description = "Permute or hash each group of values.")
final class HashCommand extends Subcommand {
    private static final double SECONDS_PER_MEGABYTE = 0.1;

    enum Function {
        POSEIDON2,
        POSEIDON
    }

    @Option(names = "--field", paramLabel = "F", required = true, description = Arguments.FIELD)
    private String fieldName;

    @Option(
            names = "--function",
            paramLabel = "poseidon2|poseidon",
            description = "Plonky3's permutation, by default, or circomlib's hash.")
    private Function function = Function.POSEIDON2;

    @Option(
            names = "--width",
            paramLabel = "T",
            description = "The values that poseidon2 permutes together; by default 16.")
    private @Nullable Integer width;

    @Option(names = "--inputs", paramLabel = "K", description = "The values that poseidon hashes to one.")
    private @Nullable Integer inputs;

    @Parameters(paramLabel = "FILE", description = "The values, one a line or a group a line.")
    private String name;

    @Mixin
    private VectorFiles files;

    @Override
    public void run() {
        Field field = Arguments.field(fieldName);
        UnaryOperator<FieldVector> hash = choose(field);
        InputFile file = input(name);
        inScope(Effort.reading(file, SECONDS_PER_MEGABYTE), scope -> {
            int group = inputs != null ? inputs : Objects.requireNonNullElse(width, MerkleCommand.DEFAULT_WIDTH);
            FieldVector values = files.rows(scope, field, group, file);
            files.deliver(file.blaming(() -> hash.apply(values)));
        });
    }

    private UnaryOperator<FieldVector> choose(Field field) {
        if (function == Function.POSEIDON2 && inputs == null) {
            return Poseidon2.of(field, Objects.requireNonNullElse(width, MerkleCommand.DEFAULT_WIDTH))::permuteRows;
        }
        if (function == Function.POSEIDON2 || width != null || inputs == null) {
            throw new InvalidInputException("poseidon2 takes --width, and poseidon needs --inputs");
        }
        MerkleCommand.requireFieldOfPoseidon(field);
        return Poseidon.of(inputs)::hashRows;
    }
}
