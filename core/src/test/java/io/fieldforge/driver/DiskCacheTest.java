package io.fieldforge.driver;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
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
}
