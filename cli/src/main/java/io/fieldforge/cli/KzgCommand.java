package io.fieldforge.cli;

import com.fasterxml.jackson.databind.JsonNode;
import io.fieldforge.algebra.Bls12381;
import io.fieldforge.command.BlobResults;
import io.fieldforge.command.Destination;
import io.fieldforge.command.Trust;
import io.fieldforge.formats.BlobFile;
import io.fieldforge.formats.CellsFile;
import io.fieldforge.formats.InputFile;
import io.fieldforge.formats.JsonFiles;
import io.fieldforge.kzg.EthereumKzg;
import io.fieldforge.kzg.Setup;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "kzg", description = "Ethereum's blobs: commitments, cells and proofs, as a JSON line for each blob.")
final class KzgCommand extends Subcommand {
    private static final int MIN_BLOBS_FOR_TABLES = 16;
    private static final long TABLE_BYTES = 64 << 20;

    enum Operation {
        COMMIT(0.1),
        CELLS(0.25),
        RECOVER(0.25),
        VERIFY(0.02);

        private final double secondsPerBlob;

        Operation(double secondsPerBlob) {
            this.secondsPerBlob = secondsPerBlob;
        }
    }

    @Parameters(index = "0", paramLabel = "commit|cells|recover|verify")
    private Operation operation;

    @Parameters(
            index = "1..*",
            arity = "1..*",
            paramLabel = "FILE",
            description =
                    "For commit and cells: a blob, raw or hex, or a beacon node's reply. Else the JSON of cells, with null for a missing cell and its proof; verify also takes a reply with sidecars.")
    private List<String> names;

    @Option(names = "--setup", paramLabel = "FILE", description = "Another trusted setup than Ethereum's.")
    private @Nullable String setupName;

    @Mixin
    private Trust trust;

    @Mixin
    private Destination destination;

    @Override
    public void run() {
        List<InputFile> files = names.stream()
                .map(operation == Operation.RECOVER ? this::replaceableInput : this::input)
                .toList();
        switch (operation) {
            case COMMIT -> prove(files, BlobResults::commit);
            case CELLS -> prove(files, BlobResults::cells);
            case RECOVER -> {
                List<CellsFile> blobs = BlobResults.readJson(files, CellsFile::allOf);
                deliver(withKzg(blobs.size(), kzg -> BlobResults.each(blobs, blob -> BlobResults.recover(kzg, blob))));
            }
            case VERIFY -> {
                List<Function<EthereumKzg, String>> checks = BlobResults.readJson(files, BlobResults::checksOf);
                destination.deliverText(withKzg(
                        checks.size(), kzg -> String.join("", BlobResults.each(checks, check -> check.apply(kzg)))));
            }
        }
    }

    private void prove(List<InputFile> files, BiFunction<EthereumKzg, List<byte[]>, List<JsonNode>> work) {
        List<byte[]> blobs = BlobResults.each(files, BlobFile::read).stream()
                .flatMap(List::stream)
                .toList();
        deliver(withKzg(blobs.size(), kzg -> work.apply(kzg, blobs)));
    }

    private <T> T withKzg(int blobs, Function<EthereumKzg, T> work) {
        return inGroup(Effort.ofSeconds(blobs * operation.secondsPerBlob), group -> {
            Setup setup = setupName == null
                    ? Setup.mainnet()
                    : trust.loadSetup(group.engines().getFirst(), Bls12381.PAIRING, input(setupName));
            // Tables repay their making only over many blobs.
            long tableBytes = operation == Operation.VERIFY || blobs < MIN_BLOBS_FOR_TABLES
                    ? 0
                    : Math.min(TABLE_BYTES, group.engines().getFirst().memoryBudget() / 4);
            try (EthereumKzg kzg = EthereumKzg.of(group, setup, tableBytes)) {
                return work.apply(kzg);
            }
        });
    }

    private void deliver(List<JsonNode> lines) {
        destination.deliver(out -> JsonFiles.writeLines(lines, out), file -> JsonFiles.firstDifference(lines, file));
    }
}
