package io.fieldforge.spark.command;

import io.fieldforge.kzg.EthereumKzg;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Runs one small job, for the launcher to record which classes a start needs. */
public final class Rehearsal {
    private Rehearsal() {}

    /** The argument is a folder for its files. */
    public static void main(String[] arguments) throws IOException {
        Path blob = Files.write(Path.of(arguments[0], "blob"), new byte[EthereumKzg.BYTES_PER_BLOB]);
        Main.main(new String[] {"kzg", "cells", blob.toString()});
    }
}
