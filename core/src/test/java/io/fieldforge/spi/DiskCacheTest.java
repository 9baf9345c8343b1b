package io.fieldforge.spi;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.fieldforge.testing.Machine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DiskCacheTest {
    private static final byte[] CONTENT = {1, 2, 3};

    @TempDir
    Path folder;

    private int builds;

    @Test
    void anEntryIsBuiltOnceForEachKey() {
        get(folder, "a");
        get(folder, "a");
        get(folder, "b");
        assertEquals(2, builds);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 20, 34, 36})
    void aDamagedEntryIsRebuilt(int length) throws IOException {
        get(folder, "a");
        try (Stream<Path> files = Files.list(folder)) {
            Path entry = files.findFirst().orElseThrow();
            Files.write(entry, Arrays.copyOf(Files.readAllBytes(entry), length));
        }
        get(folder, "a");
        get(folder, "a");
        assertEquals(2, builds);
    }

    @Test
    void aFolderThatCannotBeMadeOnlyCostsTime() throws IOException {
        Path blocked = Files.createFile(folder.resolve("file")).resolve("cache");
        get(blocked, "a");
        get(blocked, "a");
        assertEquals(2, builds);
    }

    private void get(Path directory, String key) {
        assertArrayEquals(CONTENT, new DiskCache(directory).get(List.of(key), () -> {
                    builds++;
                    return CONTENT.clone();
                }));
    }

    @Test
    void twoProcessesMayFillOneCache(@TempDir Path shared) {
        Stream.generate(() -> CompletableFuture.supplyAsync(
                        () -> Machine.succeed(Machine.java(Filler.class, shared.toString())),
                        Thread::startVirtualThread))
                .limit(2)
                .toList()
                .forEach(child -> assertEquals("", child.join()));
        assertEquals(Filler.ENTRIES, shared.toFile().list().length);
    }

    /** It would log a half-written entry as damaged. */
    static final class Filler {
        static final int ENTRIES = 200;

        public static void main(String[] arguments) {
            DiskCache cache = new DiskCache(Path.of(arguments[0]));
            for (int i = 0; i < ENTRIES; i++) {
                byte[] content = new byte[1 << 17];
                new Random(i).nextBytes(content);
                assertArrayEquals(content, cache.get(List.of("entry " + i), () -> content));
            }
        }
    }
}
