package io.fieldforge.cli.files;

import io.fieldforge.InvalidInputException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.CharacterCodingException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import org.jspecify.annotations.Nullable;

/** The standard streams of one run. */
public final class Streams {
    private static final String STANDARD = "-";

    private final InputStream in;
    private final OutputStream out;
    private final PrintStream err;
    private final boolean terminal;
    private boolean inputTaken;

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

    /** The file of that name, or standard input for "-". */
    public InputFile input(String name) {
        if (!name.equals(STANDARD)) {
            return new InputFile(name, null);
        }
        if (inputTaken) {
            throw new InvalidInputException("only one file can be -, standard input");
        }
        inputTaken = true;
        return new InputFile("stdin", in);
    }

    /** The file of that name, or standard output for none or "-". */
    public OutputFile output(@Nullable String name) {
        return name == null || name.equals(STANDARD) ? new OutputFile("stdout", out) : new OutputFile(name, null);
    }

    static String describe(IOException failure) {
        return switch (failure) {
            case NoSuchFileException _ -> "no such file or folder";
            case AccessDeniedException _ -> "permission denied";
            case CharacterCodingException _ ->
                "this is not UTF-8 text; save it as UTF-8, or use --format binary for packed bytes";
            case FileSystemException e when e.getReason() != null -> String.valueOf(e.getReason());
            default -> String.valueOf(failure.getMessage());
        };
    }
}
