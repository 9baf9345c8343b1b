package io.fieldforge.cli;

import io.fieldforge.InvalidInputException;
import io.fieldforge.command.CheckFailedException;
import io.fieldforge.command.Destination;
import io.fieldforge.ethereum.Bls;
import io.fieldforge.ethereum.BlsKey;
import io.fieldforge.ethereum.SignedMessage;
import io.fieldforge.formats.InputFile;
import io.fieldforge.formats.SignatureFile;
import io.fieldforge.spi.Workers;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(name = "bls", description = "Ethereum's BLS signatures.")
final class BlsCommand extends Subcommand {
    private static final double SECONDS_PER_SIGNATURE = 4e-4;
    private static final int MAX_NAMED = 20;

    enum Operation {
        VERIFY
    }

    @Parameters(index = "0", paramLabel = "verify")
    @SuppressWarnings("UnusedVariable") // There is one operation, and picocli refuses any other word.
    private Operation operation;

    @Parameters(
            index = "1",
            paramLabel = "FILE",
            description = "A public key, a message and a signature on each line, in hex.")
    private String name;

    @Mixin
    private Destination destination;

    @Override
    public void run() {
        InputFile file = input(name);
        List<SignatureFile.Entry> entries = SignatureFile.read(file);
        List<Optional<BlsKey>> keys =
                keys(entries.stream().map(SignatureFile.Entry::key).toList());
        int[] withKey = IntStream.range(0, keys.size())
                .filter(i -> keys.get(i).isPresent())
                .toArray();
        List<SignedMessage> members = IntStream.of(withKey)
                .mapToObj(i -> new SignedMessage(
                        keys.get(i).orElseThrow(),
                        entries.get(i).message(),
                        entries.get(i).signature()))
                .toList();
        BitSet refused = withScope(
                Effort.ofSeconds(members.size() * SECONDS_PER_SIGNATURE),
                scope -> Bls.findInvalid(scope.engine(), members));
        List<String> lines = IntStream.concat(
                        IntStream.range(0, keys.size()).filter(i -> keys.get(i).isEmpty()),
                        refused.stream().map(i -> withKey[i]))
                .sorted()
                .mapToObj(i -> "line " + entries.get(i).line() + (keys.get(i).isEmpty() ? " (its key)" : ""))
                .toList();
        if (!lines.isEmpty()) {
            throw new CheckFailedException("%s: not valid, %s of %s: %s%s"
                    .formatted(
                            file,
                            lines.size(),
                            entries.size(),
                            String.join(", ", lines.stream().limit(MAX_NAMED).toList()),
                            lines.size() > MAX_NAMED ? ", ..." : ""));
        }
        destination.deliverText("valid, " + entries.size() + " of " + entries.size() + "\n");
    }

    /** Keys are checked one by one only if there is a bad one to find. */
    private static List<Optional<BlsKey>> keys(List<byte[]> bytes) {
        try {
            return BlsKey.allFromBytes(bytes).stream().map(Optional::of).toList();
        } catch (InvalidInputException _) {
            return Workers.map(
                    bytes.size(),
                    i -> Optional.of(bytes.get(i)).filter(Bls::isValidKey).map(BlsKey::fromBytes));
        }
    }
}
