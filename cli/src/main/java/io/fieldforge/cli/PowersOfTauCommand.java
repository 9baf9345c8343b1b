package io.fieldforge.cli;

import io.fieldforge.circom.Beacon;
import io.fieldforge.circom.Ptau;
import io.fieldforge.circom.format.KnownCurve;
import io.fieldforge.command.Destination;
import io.fieldforge.command.OutputFile;
import io.fieldforge.command.SnarkjsOptions;
import io.fieldforge.formats.InputFile;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "powersoftau",
        description = "Work on a ceremony's file.",
        subcommands = {
            PowersOfTauCommand.New.class,
            PowersOfTauCommand.Contribute.class,
            PowersOfTauCommand.AddBeacon.class,
            PowersOfTauCommand.Verify.class,
            PowersOfTauCommand.Prepare.class
        })
final class PowersOfTauCommand extends SnarkjsOptions {
    private static final double SECONDS_PER_POWER = 0.004;
    private static final double SECONDS_PER_MEGABYTE = 0.6;

    @Command(name = "new", description = "Start a ceremony. Everyone knows its secrets until it has a contribution.")
    static final class New extends Subcommand {
        @Parameters(index = "0", paramLabel = "CURVE", description = "bn128 or bls12381.")
        private String curve;

        @Parameters(index = "1", paramLabel = "POWER", description = "Circuits may have 2^POWER rows: from 1 to 28.")
        private int power;

        @Parameters(
                index = "2",
                paramLabel = "PTAU",
                arity = "0..1",
                description = "By default powersOfTauPOWER_0000.ptau.")
        private @Nullable String name;

        @Override
        public void run() {
            root().requireNamedDevice();
            root().streams()
                    .output(Objects.requireNonNullElse(name, "powersOfTau" + power + "_0000.ptau"))
                    .write(out -> Ptau.start(KnownCurve.named(curve).pairing(), power, out, root()::showProgress));
        }
    }

    @Command(name = "contribute", description = "Add secrets from SecureRandom, and print the contribution's hash.")
    static final class Contribute extends Contributing.Secret {
        @Override
        public void run() {
            contribute(
                    SECONDS_PER_MEGABYTE,
                    (engine, old, out, scratch) ->
                            Ptau.of(old).contribute(engine, name, entropy, out, scratch, root()::showProgress));
        }
    }

    @Command(name = "beacon", description = "Add a public random value, as the last contribution.")
    static final class AddBeacon extends Contributing.Public {
        @Override
        public void run() {
            Beacon beacon = beacon();
            contribute(
                    SECONDS_PER_MEGABYTE,
                    (engine, old, out, scratch) ->
                            Ptau.of(old).beacon(engine, name, beacon, out, scratch, root()::showProgress));
        }
    }

    @Command(name = "verify", description = "Check every point and every contribution, and list those.")
    static final class Verify extends Subcommand {
        @Parameters(index = "0", paramLabel = "PTAU")
        private String name;

        @Mixin
        private Destination destination;

        @Override
        public void run() {
            InputFile file = input(name);
            destination.deliverText(Contributing.report(file.mapped(bytes -> {
                Ptau ceremony = Ptau.of(bytes);
                return withScope(
                        Effort.ofBytes(bytes, SECONDS_PER_MEGABYTE / 4),
                        scope -> ceremony.verify(scope.engine(), root()::showProgress));
            })));
        }
    }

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
