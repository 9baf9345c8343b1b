package io.fieldforge.internal.backend.gpu;

import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class KernelSourcesTest {
    private static final Pattern LOCAL_MEMORY = Pattern.compile("= LOCAL_MEMORY\\((\\w+), (\\w+)\\)");

    /** NVIDIA's OpenCL aligns such an argument only for its declared type, and faults on a wider one. PoCL and Oclgrind do not show that. */
    @Test
    void localMemoryIsDeclaredWithTheTypeThatItHolds() throws Exception {
        Path folder =
                Path.of(Programs.class.getResource("/io/fieldforge/kernels").toURI());
        int uses = 0;
        try (DirectoryStream<Path> files = Files.newDirectoryStream(folder)) {
            for (Path file : files) {
                String source = Files.readString(file);
                for (Matcher use = LOCAL_MEMORY.matcher(source); use.find(); uses++) {
                    String declaration = "LOCAL " + use.group(1) + "* " + use.group(2);
                    assertTrue(source.contains(declaration), file + " lacks " + declaration);
                }
            }
        }
        assertNotEquals(0, uses);
    }
}
