package io.fieldforge.examples;

import io.fieldforge.circom.Wtns;
import io.fieldforge.compute.Engine;
import io.fieldforge.groth16.Proof;
import io.fieldforge.groth16.ProvingKey;
import java.io.IOException;
import java.nio.file.Path;

/** Prints a proof for a .zkey and a .wtns file. */
public final class Circom {
    private Circom() {}

    public static void main(String[] arguments) throws IOException {
        try (Engine engine = Engine.open();
                ProvingKey key = ProvingKey.load(engine, Path.of(arguments[0]))) {
            Proof proof = key.prove(Wtns.read(Path.of(arguments[1])));
            System.out.print(proof.toJson());
        }
    }
}
