package io.fieldforge.cli;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Bls12381;
import io.fieldforge.algebra.Bn254;
import io.fieldforge.algebra.Curve;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.algebra.Pairing;
import io.fieldforge.algebra.PrimeField;
import io.fieldforge.command.Arguments;
import io.fieldforge.command.Trust;
import io.fieldforge.command.VectorFiles;
import io.fieldforge.compute.Engine;
import io.fieldforge.compute.FieldVector;
import io.fieldforge.formats.InputFile;
import io.fieldforge.kzg.Fk20;
import io.fieldforge.kzg.Setup;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "fk20", description = "Prove every coset of a polynomial: proof i opens the roots of X^L - w^i.")
final class Fk20Command extends Subcommand {
    private static final double SECONDS_PER_MEGABYTE = 3;

    @Option(names = "--curve", paramLabel = "C", description = "bls12-381-g1, the default, or bn254-g1.")
    private String curveName = "bls12-381-g1";

    @ArgGroup(multiplicity = "1")
    private Source source;

    @Option(
            names = "--coset-size",
            paramLabel = "L",
            required = true,
            description = "A power of two, up to the number of coefficients.")
    private int cosetSize;

    @Option(names = "--generator", paramLabel = "G", description = "The non-residue that gives w = G^((r-1)/(2n/L)).")
    private @Nullable String generator;

    @Parameters(paramLabel = "COEFFS", description = "A power of two of coefficients, lowest first.")
    private String name;

    @Mixin
    private Trust trust;

    @Mixin
    private VectorFiles files;

    static final class Source {
        @Option(
                names = "--setup",
                paramLabel = "FILE",
                description = "A trusted setup, as c-kzg's text or the specification's JSON.")
        private @Nullable String file;

        @Option(
                names = "--insecure-secret",
                paramLabel = "S",
                description = "Make a setup from this secret, for tests only.")
        private String secret;
    }

    @Override
    public void run() {
        Curve curve = Arguments.curve(curveName, root().streams());
        Pairing pairing = Stream.of(Bls12381.PAIRING, Bn254.PAIRING)
                .filter(known -> known.g1().equals(curve))
                .findFirst()
                .orElseThrow(() -> new InvalidInputException("fk20 runs on bls12-381-g1 or bn254-g1, not " + curve));
        PrimeField field = pairing.scalarField();
        FieldElement nonResidue =
                generator == null ? field.generator() : Arguments.element("--generator", field, generator);
        InputFile file = input(name);
        inScope(Effort.reading(file, SECONDS_PER_MEGABYTE), scope -> {
            scope.engine().prepare(field);
            scope.engine().preparePointFft(curve);
            FieldVector coefficients = files.elements(scope, field, file);
            if (Long.bitCount(coefficients.length()) != 1 || coefficients.length() > Setup.MAX_POINTS) {
                throw file.refusal("the number of coefficients must be a power of two up to " + Setup.MAX_POINTS
                        + ", not " + coefficients.length());
            }
            int length = (int) coefficients.length();
            try (Fk20 fk20 = new Fk20(
                    scope.engine(), setup(scope.engine(), pairing, length), length, cosetSize, nonResidue, 0)) {
                files.deliver(fk20.prove(coefficients));
            }
        });
    }

    private Setup setup(Engine engine, Pairing pairing, int length) {
        if (source.file != null) {
            return trust.loadSetup(engine, pairing, input(source.file));
        }
        return Setup.insecure(
                engine,
                pairing,
                Arguments.element("--insecure-secret", pairing.scalarField(), source.secret),
                length,
                2);
    }
}
