package io.fieldforge.benchmarks.survey;

import io.fieldforge.compute.Engine;
import io.fieldforge.spi.Background;
import io.fieldforge.spi.EngineServices;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** A cache in a temporary folder, which is emptied before each row, so that its first call compiles all that it needs. */
final class EmptyCache implements AutoCloseable {
    private final Path folder;

    EmptyCache() throws IOException {
        folder = Files.createTempDirectory("fieldforge-cache");
    }

    Engine open(String device) {
        return Engine.builder().device(device).cacheDirectory(folder).open();
    }

    /** The engine also forgets what it compiled for the row's inputs, and for earlier rows. */
    void startAnew(Engine engine) {
        Background.awaitAll();
        EngineServices.of(engine).forgetKernels().run();
        try {
            empty();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() throws IOException {
        empty();
        Files.delete(folder);
    }

    private void empty() throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            for (Path file : files.toList()) {
                Files.delete(file);
            }
        }
    }
}
