package io.fieldforge.cli;

import io.fieldforge.circom.Ptau;
import io.fieldforge.command.OutputFile;
import io.fieldforge.command.SnarkjsOptions;
import io.fieldforge.formats.InputFile;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "powersoftau",
        description = "Work on a ceremony's file.",
        subcommands = PowersOfTauCommand.Prepare.class)
final class PowersOfTauCommand extends SnarkjsOptions {
    private static final double SECONDS_PER_POWER = 0.004;

    @Command(name = "prepare", description = "Add what a later step needs.", subcommands = Phase2.class)
    static final class Prepare {}

    @Command(name = "phase2", description = "Add the Lagrange points that the setup of a circuit needs.")
    static final class Phase2 extends Subcommand {
        @Parameters(index = "0", paramLabel = "OLD", description = "The ceremony's .ptau file.")
        private String oldName;

        @Parameters(index = "1", paramLabel = "NEW", description = "Where the prepared file goes.")
        private String newName;

        @Override
        public void run() {
            InputFile old = input(oldName);
            OutputFile prepared = root().streams().output(newName);
            old.open(
                    Ptau::of,
                    ceremony -> inScope(
                            Effort.ofSeconds(Math.scalb(SECONDS_PER_POWER, ceremony.power())),
                            scope -> prepared.write(
                                    out -> ceremony.preparePhase2(scope.engine(), out, root()::showProgress))));
        }
    }
}
