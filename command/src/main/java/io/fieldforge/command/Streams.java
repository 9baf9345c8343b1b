package io.fieldforge.command;

import io.fieldforge.InvalidInputException;
import io.fieldforge.formats.InputFile;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The standard streams of one run, and the files that it reads and writes, none of which may overwrite another. */
public final class Streams {
    private static final String STANDARD = "-";

    private final InputStream in;
    private final OutputStream out;
    private final PrintStream err;
    private final boolean terminal;
    private final Map<Path, String> protectedFiles = new LinkedHashMap<>();
    private final List<OutputFile> outputs = new ArrayList<>();
    private boolean inputTaken;
    private boolean repeatable = true;

    public Streams(InputStream in, OutputStream out, PrintStream err, boolean terminal) {
        this.in = in;
        this.out = out;
        this.err = err;
        this.terminal = terminal;
    }

    public OutputStream out() {
        return out;
    }

    public PrintStream err() {
        return err;
    }

    public boolean terminal() {
        return terminal;
    }

    /** The file of that name, or standard input for "-". No output may replace it. */
    public InputFile input(String name) {
        InputFile file = replaceableInput(name);
        protect(Path.of(name.equals(STANDARD) ? "/dev/stdin" : name), "the input " + file);
        return file;
    }

    /** As {@link #input}, for a command whose result is a new version of this file, and so may take its place. */
    public InputFile replaceableInput(String name) {
        boolean standard = name.equals(STANDARD);
        if (standard && inputTaken) {
            throw new InvalidInputException("only one file can be -, standard input");
        }
        inputTaken |= standard;
        InputFile file = standard ? InputFile.of("stdin", in) : InputFile.named(name);
        repeatable &= file.isRegular();
        return file;
    }

    /** The file of that name, or standard output for none or "-". Take every output before writing any. */
    public OutputFile output(@Nullable String name) {
        if (name == null || name.equals(STANDARD)) {
            return new OutputFile("stdout", this, true);
        }
        OutputFile file = new OutputFile(name, this, false);
        protectedFiles.forEach(file::requireApart);
        protectedFiles.put(Path.of(name), "the other output " + name);
        outputs.add(file);
        return file;
    }

    /** Forgets the files so far, for another attempt at the command; or returns false if input is used up or output has begun. */
    public boolean startOver() {
        protectedFiles.clear();
        outputs.clear();
        return repeatable;
    }

    void noteNoWayBack() {
        repeatable = false;
    }

    /** No output may replace this file, which someone else reads. */
    public void protect(Path path, String role) {
        outputs.forEach(output -> output.requireApart(path, role));
        protectedFiles.put(path, role);
    }
}
