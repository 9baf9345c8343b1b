package io.fieldforge.cli.files;

import io.fieldforge.InvalidInputException;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A file or standard output. A file appears whole or not at all, so a failed run leaves the old one. */
public final class OutputFile {
    private final String name;
    private final @Nullable OutputStream standard;

    /** Writes a result. */
    public interface Content {
        void writeTo(OutputStream out) throws IOException;
    }

    OutputFile(String name, @Nullable OutputStream standard) {
        this.name = name;
        this.standard = standard;
    }

    public void write(Content content) {
        Path path = Path.of(name);
        try {
            if (standard != null) {
                buffered(content, standard);
            } else if (Files.exists(path) && !Files.isRegularFile(path)) {
                // A device or a pipe, which must not be replaced.
                overwrite(content, path);
            } else {
                replace(content, Files.exists(path) ? path.toRealPath() : path.toAbsolutePath());
            }
        } catch (IOException e) {
            throw new InvalidInputException(name + ": cannot write: " + Streams.describe(e));
        }
    }

    private static void replace(Content content, Path target) throws IOException {
        Path partial = Files.createFile(target.resolveSibling(".fieldforge-" + UUID.randomUUID()));
        partial.toFile().deleteOnExit();
        try {
            if (Files.exists(target)
                    && target.getFileSystem().supportedFileAttributeViews().contains("posix")) {
                Files.setPosixFilePermissions(partial, Files.getPosixFilePermissions(target));
            }
            overwrite(content, partial);
            Files.move(partial, target, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(partial);
        }
    }

    private static void overwrite(Content content, Path path) throws IOException {
        try (OutputStream out = Files.newOutputStream(path)) {
            buffered(content, out);
        }
    }

    private static void buffered(Content content, OutputStream out) throws IOException {
        BufferedOutputStream buffer = new BufferedOutputStream(out);
        content.writeTo(buffer);
        buffer.flush();
    }
}
