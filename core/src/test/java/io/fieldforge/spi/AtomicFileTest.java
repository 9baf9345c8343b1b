package io.fieldforge.spi;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AtomicFileTest {
    @Test
    void theContentIsOnDiskBeforeItHasItsName(@TempDir Path folder) throws IOException {
        try (Recording recording = new Recording()) {
            recording.enable("jdk.FileForce").withoutThreshold();
            recording.start();
            AtomicFile.write(folder.resolve("key"), out -> out.write(7));
            recording.dump(folder.resolve("events"));
        }
        assertTrue(RecordingFile.readAllEvents(folder.resolve("events")).stream()
                .anyMatch(event -> String.valueOf(event.getString("path")).startsWith(folder + "/.fieldforge-")));
        assertArrayEquals(new byte[] {7}, Files.readAllBytes(folder.resolve("key")));
    }
}
