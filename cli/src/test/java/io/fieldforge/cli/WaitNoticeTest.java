package io.fieldforge.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.fieldforge.spi.DiskCache;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PipedInputStream;
import java.io.PipedOutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

class WaitNoticeTest {
    @Test
    @Timeout(60)
    void aWaitSaysWhatItIsFor(@TempDir Path folder) throws IOException {
        PipedInputStream screen = new PipedInputStream();
        BufferedReader lines = new BufferedReader(new InputStreamReader(screen, UTF_8));
        try (WaitNotice _ =
                new WaitNotice(new PrintStream(new PipedOutputStream(screen), true, UTF_8), Duration.ZERO)) {
            byte[] shown = new DiskCache(folder)
                    .get(
                            List.of("key"),
                            () -> lines.lines().findFirst().orElseThrow().getBytes(UTF_8));
            assertEquals("fieldforge: building tables, which are kept for later runs...", new String(shown, UTF_8));
        }
    }
}
