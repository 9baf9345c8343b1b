package io.fieldforge.cli;

import io.fieldforge.algebra.Bls12381;
import io.fieldforge.algebra.Bn254;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.command.Streams;
import io.fieldforge.compute.Engine;
import io.fieldforge.compute.Scope;
import io.fieldforge.formats.JsonFiles;
import io.fieldforge.groth16.synthetic.SquaringChain;
import io.fieldforge.kzg.EthereumKzg;
import io.fieldforge.witness.rehearsal.Samples;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Runs the usual commands on small inputs, for the launcher to record which classes and methods a start needs. */
public final class Rehearsal {
    private static final int CONSTRAINTS = 500;

    private Rehearsal() {}

    /** The argument is a folder for its files. */
    public static void main(String[] arguments) throws IOException {
        Path folder = Path.of(arguments[0]);
        Main.prepareProcess();
        try (Engine engine = Engine.open("cpu");
                Scope scope = engine.scope()) {
            SquaringChain circuit = SquaringChain.of(scope, Bn254.PAIRING, CONSTRAINTS, 1);
            Files.write(folder.resolve("zkey"), circuit.zkey());
            Files.write(folder.resolve("wtns"), circuit.wtns());
            byte[] blob = scope.random(Bls12381.FR, EthereumKzg.FIELD_ELEMENTS_PER_BLOB, 1)
                    .toBytes(Encoding.BIG_ENDIAN);
            Files.writeString(folder.resolve("blob"), JsonFiles.hex(blob));
            Files.writeString(folder.resolve("values"), "1\n2\n3\n4\n");
        }
        Files.write(folder.resolve("wasm"), Samples.wasm());
        Files.writeString(folder.resolve("input"), "{}");
        Samples.runTape();
        for (String command : List.of(
                // A GPU's start is mostly the printing of kernels.
                "generate --fft bn254-fr --msm bn254-g1 --msm bn254-g2 --target cuda",
                "ntt --field bn254-fr @values",
                "groth16 prove @zkey @wtns @proof @public",
                "wtns calculate @wasm @input @witness",
                "powersoftau new bn128 7 @started",
                "powersoftau contribute @started @contributed",
                "powersoftau verify @contributed",
                "kzg commit @blob",
                "kzg cells @blob -o @cells",
                "kzg verify @cells")) {
            String[] words = Stream.of((command + " --device cpu").split(" "))
                    .map(word -> word.startsWith("@")
                            ? folder.resolve(word.substring(1)).toString()
                            : word)
                    .toArray(String[]::new);
            if (Main.start(new Streams(System.in, OutputStream.nullOutputStream(), System.err, false), words) != 0) {
                throw new IllegalStateException("the rehearsal of '" + command + "' failed");
            }
        }
    }
}
