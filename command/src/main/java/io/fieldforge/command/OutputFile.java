package io.fieldforge.command;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fieldforge.InvalidInputException;
import io.fieldforge.formats.InputFile;
import io.fieldforge.spi.AtomicFile;
import java.io.BufferedOutputStream;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Pipe;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Objects;
import java.util.regex.Pattern;

/** A file or standard output. A file appears whole or not at all, so a failed run leaves the old one. */
public final class OutputFile {
    /** Where the system shows a process's open files, which /dev/stdout and the like lead to. */
    private static final Pattern DESCRIPTOR = Pattern.compile("(?:/proc/\\d+(?:/task/\\d+)?|/dev)/fd/(\\d+)");

    private static final int MAX_LINKS = 40;

    private final String name;
    private final Streams streams;
    private final boolean standard;
    private boolean secret;

    /** Whoever reads the output has stopped, as {@code head} does. */
    public static final class ClosedPipeException extends RuntimeException {}

    OutputFile(String name, Streams streams, boolean standard) {
        this.name = name;
        this.streams = streams;
        this.standard = standard;
    }

    /** Marks this as a witness, so that a file is made for its owner alone. */
    public OutputFile secret() {
        secret = true;
        return this;
    }

    public void write(AtomicFile.Content content) {
        try {
            if (standard) {
                stream(content, streams.out());
            } else {
                writeTo(target(), content);
            }
        } catch (IOException e) {
            throw isClosedPipe(e) ? new ClosedPipeException() : refusal(InputFile.describe(e));
        }
    }

    /** Where scratch files as large as this one have room: beside it, if it is a file. */
    public Path scratchFolder() {
        try {
            return !standard && isReplaced(target())
                    ? Objects.requireNonNull(target().getParent())
                    : Path.of(System.getProperty("java.io.tmpdir"));
        } catch (IOException e) {
            throw refusal(InputFile.describe(e));
        }
    }

    /** Writes a text here and another to a second file. They are nested, so that a failure to write either leaves both as they were. */
    public void writeWith(String text, OutputFile other, String otherText) {
        write(out -> {
            out.write(text.getBytes(UTF_8));
            out.flush();
            other.write(second -> second.write(otherText.getBytes(UTF_8)));
        });
    }

    /** Refuses if writing this would replace the file at {@code other}, which need not exist yet. */
    public void requireApart(Path other, String role) {
        if (replaces(other)) {
            throw refusal("it is the same file as " + role + ", which would be lost");
        }
    }

    private boolean replaces(Path other) {
        try {
            Path target = target();
            if (standard || !isReplaced(target)) {
                return false;
            }
            boolean bothExist = Files.exists(target) && Files.exists(other);
            return bothExist ? Files.isSameFile(target, other) : target.equals(followed(other));
        } catch (IOException _) {
            // Writing it will fail too, and say why.
            return false;
        }
    }

    private InvalidInputException refusal(String cause) {
        return new InvalidInputException(name + ": cannot write: " + cause);
    }

    private void writeTo(Path target, AtomicFile.Content content) throws IOException {
        if (isReplaced(target) && secret) {
            AtomicFile.writePrivately(target, out -> buffered(content, out));
        } else if (isReplaced(target)) {
            AtomicFile.write(target, out -> buffered(content, out));
        } else if (target.equals(followed(Path.of("/dev/stdout")))) {
            stream(content, streams.out());
        } else {
            try (OutputStream out = Files.newOutputStream(target, StandardOpenOption.APPEND)) {
                stream(content, out);
            }
        }
    }

    private Path target() throws IOException {
        return followed(Path.of(name));
    }

    /** A device, a pipe, and a file that the shell has opened are written where they are. */
    private static boolean isReplaced(Path target) {
        return !DESCRIPTOR.matcher(target.toString()).matches()
                && (Files.isRegularFile(target) || !Files.exists(target));
    }

    /** The end of a chain of links, which need not exist. It stops at an open file's descriptor. */
    private static Path followed(Path start) throws IOException {
        Path path = start.toAbsolutePath();
        for (int links = 0; links < MAX_LINKS; links++) {
            Path folder = path.getParent();
            path = folder == null ? path : folder.toRealPath().resolve(path.getFileName());
            if (!Files.isSymbolicLink(path)
                    || DESCRIPTOR.matcher(path.toString()).matches()) {
                return path;
            }
            path = path.resolveSibling(Files.readSymbolicLink(path));
        }
        throw new IOException("its links form a loop");
    }

    /** Unlike a file that is replaced, a stream cannot take back what it was given. */
    private void stream(AtomicFile.Content content, OutputStream out) throws IOException {
        buffered(content, new FilterOutputStream(out) {
            @Override
            public void write(byte[] bytes, int offset, int length) throws IOException {
                streams.noteNoWayBack();
                out.write(bytes, offset, length);
            }
        });
    }

    private static void buffered(AtomicFile.Content content, OutputStream out) throws IOException {
        BufferedOutputStream buffer = new BufferedOutputStream(out);
        content.writeTo(buffer);
        buffer.flush();
    }

    /** Java tells only by the system's message, which is translated, so this provokes one to compare it with. */
    private static boolean isClosedPipe(IOException failure) {
        try {
            Pipe pipe = Pipe.open();
            pipe.source().close();
            try (Pipe.SinkChannel sink = pipe.sink()) {
                sink.write(ByteBuffer.allocate(1));
            }
            return false;
        } catch (IOException provoked) {
            return Objects.equals(provoked.getMessage(), failure.getMessage());
        }
    }
}
