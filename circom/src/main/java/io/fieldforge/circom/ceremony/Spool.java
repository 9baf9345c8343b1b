package io.fieldforge.circom.ceremony;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/** A scratch file for public data. It has no name once it is open, so nothing is left of it, however the process ends. */
public final class Spool {
    private Spool() {}

    public static FileChannel open(Path folder) throws IOException {
        return FileChannel.open(
                Files.createTempFile(folder, ".fieldforge", ""),
                StandardOpenOption.READ,
                StandardOpenOption.WRITE,
                StandardOpenOption.DELETE_ON_CLOSE);
    }
}
