package io.fieldforge.command;

import io.fieldforge.algebra.Pairing;
import io.fieldforge.circom.Ptau;
import io.fieldforge.circom.SnarkProof;
import io.fieldforge.circom.SnarkVerifyingKey;
import io.fieldforge.compute.Engine;
import io.fieldforge.formats.InputFile;
import io.fieldforge.kzg.Setup;
import picocli.CommandLine.Option;

/** The option of each command that trusts a key or a ceremony. */
public final class Trust {
    @Option(names = "--insecure", description = "For tests: take a key or a ceremony whose secret everyone knows.")
    private boolean insecure;

    public boolean isInsecure() {
        return insecure;
    }

    public Ptau of(Ptau ceremony) {
        return insecure ? ceremony.insecure() : ceremony;
    }

    public <P extends SnarkProof> SnarkVerifyingKey<P> of(SnarkVerifyingKey<P> key) {
        return insecure ? key.insecure() : key;
    }

    public Setup loadSetup(Engine engine, Pairing pairing, InputFile file) {
        return file.blaming(() -> file.read(stream ->
                insecure ? Setup.loadInsecure(engine, pairing, stream) : Setup.load(engine, pairing, stream)));
    }
}
