package io.fieldforge.cli;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.fieldforge.formats.InputFile;
import io.fieldforge.spi.DiskCache;
import io.fieldforge.spi.Workers;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import picocli.CommandLine;

class AutoChoiceTest extends CommandTestBase {
    @Test
    void aMiddlingJobGoesToAGpuOnlyOnceItsKernelsAreCompiled() {
        Effort middling = Effort.ofSeconds(3.0 * Workers.DEFAULT_THREADS);
        assertTrue(choice("bn254-fr").repaysGpu(Effort.ofSeconds(60.0 * Workers.DEFAULT_THREADS)));
        assertFalse(choice("bn254-fr").repaysGpu(middling));
        choice("bn254-fr").noteRunOnGpu();
        assertTrue(choice("bn254-fr").repaysGpu(middling));
        assertFalse(choice("babybear").repaysGpu(middling));
        assertFalse(choice("bn254-fr").repaysGpu(Effort.ofSeconds(0.5)));
    }

    @Test
    void aPipeThatWasMeasuredIsStillReadWhole() {
        byte[] content = {1, 2, 3, 4, 5};
        InputFile pipe = InputFile.of("pipe", new ByteArrayInputStream(content));
        assertTrue(pipe.exceeds(2));
        assertTrue(pipe.exceeds(4));
        assertFalse(pipe.exceeds(5));
        assertArrayEquals(content, pipe.bytes());
    }

    @Test
    void autoGivesWhatTheCpuDoesFromAFileOrAPipeAndNamesAMissingFile() throws IOException {
        standardInput = "1\n2\n3\n4\n";
        write("values", standardInput);
        String expected = output("ntt --field bn254-fr @values");
        assertEquals(expected, output("ntt --field bn254-fr @values --device auto"));
        assertEquals(expected, output("ntt --field bn254-fr - --device auto"));
        assertFails(2, "absent: no such file", "ntt --field bn254-fr @absent --device auto");
    }

    private AutoChoice choice(String field) {
        CommandLine command = new CommandLine(new NttCommand());
        command.parseArgs("--field", field, "values");
        return new AutoChoice(command.getCommandSpec(), new DiskCache(folder));
    }
}
