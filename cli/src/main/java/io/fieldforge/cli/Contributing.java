package io.fieldforge.cli;

import io.fieldforge.circom.Beacon;
import io.fieldforge.circom.Contribution;
import io.fieldforge.command.OutputFile;
import io.fieldforge.compute.Engine;
import io.fieldforge.formats.GnarkFiles;
import io.fieldforge.formats.InputFile;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** A command that writes a ceremony or a key with one more contribution, and prints that one's hash. */
abstract class Contributing extends Subcommand {
    @Parameters(index = "0", paramLabel = "OLD", description = "The file so far.")
    private String oldName;

    @Parameters(index = "1", paramLabel = "NEW", description = "Where the new one goes.")
    private String newName;

    @Option(
            names = {"-n", "--name", "-name"},
            paramLabel = "NAME",
            description = "The contributor's name, which the file records.")
    String name = "";

    /** A contribution of a secret. */
    abstract static class Secret extends Contributing {
        @Option(
                names = {"-e", "--entropy", "-entropy"},
                paramLabel = "TEXT",
                description = "Text that is hashed into the secret, beside what SecureRandom gives.")
        String entropy = "";
    }

    /** A contribution of a beacon. */
    abstract static class Public extends Contributing {
        @Parameters(index = "2", paramLabel = "HASH", description = "The public random value, in hex.")
        private String hex;

        @Parameters(index = "3", paramLabel = "EXPONENT", description = "It is hashed 2^EXPONENT times: from 10 to 36.")
        private int logIterations;

        final Beacon beacon() {
            return new Beacon(hex, logIterations);
        }
    }

    /** Writes the new file, and returns the hash. */
    interface Step {
        byte[] write(Engine engine, MemorySegment old, OutputStream out, Path scratch) throws IOException;
    }

    final void contribute(double secondsPerMegabyte, Step step) {
        InputFile old = input(oldName);
        OutputFile output = root().streams().output(newName);
        StringBuilder hash = new StringBuilder();
        old.open(
                GnarkFiles::refuseProvingKey,
                bytes -> inScope(
                        Effort.ofBytes(bytes, secondsPerMegabyte),
                        scope -> output.write(old.blamingWhileWriting(out -> HexFormat.of()
                                .formatHex(hash, step.write(scope.engine(), bytes, out, output.scratchFolder()))))));
        root().streams().err().println("contribution hash: " + hash);
    }

    /** What a verification prints. Anyone can write any name, so control characters are kept from the terminal. */
    static String report(List<Contribution> history) {
        StringBuilder text = new StringBuilder();
        for (int i = 0; i < history.size(); i++) {
            Contribution step = history.get(i);
            text.append("contribution %s: %s %s"
                            .formatted(i + 1, step.hash(), step.name().replaceAll("\\p{C}", "?"))
                            .strip())
                    .append('\n');
            step.beacon()
                    .ifPresent(beacon -> text.append("  from the beacon %s, hashed 2^%s times\n"
                            .formatted(beacon.hex(), beacon.logIterations())));
        }
        boolean isSecret = history.stream().anyMatch(step -> step.beacon().isEmpty());
        return text + (isSecret ? "" : "No contribution is secret yet, so anyone can forge proofs.\n") + "OK\n";
    }
}
