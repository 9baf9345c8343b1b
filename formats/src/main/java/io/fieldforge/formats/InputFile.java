package io.fieldforge.formats;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fieldforge.InvalidInputException;
import io.fieldforge.spi.AtomicFile;
import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.SequenceInputStream;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.nio.charset.CharacterCodingException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A file or standard input, to be read once, and the refusals that name it. */
public final class InputFile {
    private static final int MAX_WHOLE_BYTES = 16 << 20;
    private static final int READ_AHEAD_SHARE = 64;
    private static final int PIPE_BYTES = 64 << 10;
    private static final int BYTE_ORDER_MARK = 0xfeff;
    private static final Pattern LINE_PREFIX = Pattern.compile("line (\\d+): (.*)", Pattern.DOTALL);

    private final String name;

    /** Null for a file that is still to be opened. */
    private @Nullable InputStream standard;

    private boolean secret;

    /** Takes in an open stream. */
    public interface Parser<T> {
        /**
         * Returns what the stream holds.
         *
         * @throws IOException if the stream fails
         */
        T parse(InputStream stream) throws IOException;
    }

    private InputFile(String name, @Nullable InputStream standard) {
        this.name = name;
        this.standard = standard;
    }

    /** Returns the file of that name, which is opened when it is read. */
    public static InputFile named(String name) {
        return new InputFile(name, null);
    }

    /** Returns a file that someone else has opened. */
    public static InputFile of(String name, InputStream content) {
        return new InputFile(name, content);
    }

    /** Marks this as a witness, a trace or a circuit's input, which must not reach a temporary file. */
    public InputFile secret() {
        secret = true;
        return this;
    }

    boolean isSecret() {
        return secret;
    }

    /** Gives the parser the open file, and turns a failure to read it into a refusal. */
    public <T> T read(Parser<T> parser) {
        try (InputStream stream = open()) {
            return parser.parse(stream);
        } catch (IOException e) {
            throw refusal(describe(e));
        }
    }

    /** Gives the parser the text as it is read. */
    public <T> T readText(Function<Reader, T> parser) {
        return read(stream -> {
            try {
                return parser.apply(reader(stream));
            } catch (UncheckedIOException e) {
                throw e.getCause();
            }
        });
    }

    /** All of a small text. */
    public String text() {
        return text(bytes());
    }

    /** All of a small file. */
    public byte[] bytes() {
        return bytes(MAX_WHOLE_BYTES);
    }

    /** Returns the text of bytes that were read from this file. */
    public String text(byte[] bytes) {
        try {
            return reader(new ByteArrayInputStream(bytes)).readAllAsString();
        } catch (IOException e) {
            throw refusal(describe(e));
        }
    }

    /** Gives {@code use} the whole content, memory-mapped, and blames this file for a refusal. */
    public <T> T mapped(Function<MemorySegment, T> use) {
        return map(content -> blaming(() -> use.apply(content)));
    }

    /** Keeps the content mapped while {@code use} works on what {@code parse} makes of it. Only a refusal of the latter names this file. */
    public <T> void open(Function<MemorySegment, T> parse, Consumer<T> use) {
        map(content -> {
            use.accept(blaming(() -> parse.apply(content)));
            return content;
        });
    }

    /** Gives {@code use} the whole content, memory-mapped. A pipe is collected first. */
    <T> T map(Function<MemorySegment, T> use) {
        if (!isRegular()) {
            try (Spool spool = new Spool(secret)) {
                return use.apply(read(stream -> {
                    for (byte[] part = stream.readNBytes(PIPE_BYTES);
                            part.length > 0;
                            part = stream.readNBytes(PIPE_BYTES)) {
                        spool.write(part);
                    }
                    return spool.content();
                }));
            }
        }
        try (Arena arena = Arena.ofShared();
                FileChannel channel = FileChannel.open(Path.of(name))) {
            return use.apply(channel.map(FileChannel.MapMode.READ_ONLY, 0, channel.size(), arena));
        } catch (IOException e) {
            throw refusal(describe(e));
        }
    }

    /** Runs work that can refuse this file's content, but does not know its name. */
    public <T> T blaming(Supplier<T> work) {
        try {
            return work.get();
        } catch (InvalidInputException e) {
            throw blamed(e);
        }
    }

    /** Returns content that is made from this file as it is written, and whose refusals name this file. */
    public AtomicFile.Content blamingWhileWriting(AtomicFile.Content content) {
        return out -> {
            try {
                content.writeTo(out);
            } catch (InvalidInputException e) {
                throw blamed(e);
            }
        };
    }

    /** Returns a refusal with this file's name before it, and its line if it has one. */
    public InvalidInputException blamed(InvalidInputException failure) {
        String cause = String.valueOf(failure.getMessage());
        Matcher located = LINE_PREFIX.matcher(cause);
        if (located.matches()) {
            return refusal(Long.parseLong(located.group(1)), located.group(2));
        }
        return cause.startsWith(name + ":") ? failure : refusal(cause);
    }

    /** Returns a refusal that names this file. */
    public InvalidInputException refusal(String cause) {
        return new InvalidInputException(name + ": " + cause);
    }

    /** Returns a refusal that names a line of this file. */
    public InvalidInputException refusal(long line, String cause) {
        return new InvalidInputException(name + ":" + line + ": " + cause);
    }

    @Override
    public String toString() {
        return name;
    }

    /** Returns the whole content, and refuses more than so many bytes. */
    public byte[] bytes(int limit) {
        byte[] bytes = read(stream -> stream.readNBytes(limit + 1));
        if (bytes.length > limit) {
            throw refusal("it is larger than the limit of " + limit + " bytes");
        }
        return bytes;
    }

    /** Returns whether it has more than that many bytes. A pipe is read ahead for this, and counts as endless past some megabytes. */
    public boolean exceeds(long bytes) {
        try {
            if (isRegular()) {
                return size() > bytes;
            }
            InputStream rest = open();
            int wanted =
                    Math.clamp(Math.min(bytes, Runtime.getRuntime().maxMemory() / READ_AHEAD_SHARE), 0, MAX_WHOLE_BYTES)
                            + 1;
            byte[] ahead = rest.readNBytes(wanted);
            // A terminal would wait for a second end of input.
            standard = new SequenceInputStream(
                    new ByteArrayInputStream(ahead), ahead.length == wanted ? rest : InputStream.nullInputStream());
            return ahead.length == wanted;
        } catch (IOException e) {
            throw refusal(describe(e));
        }
    }

    private InputStream open() throws IOException {
        return standard == null ? Files.newInputStream(Path.of(name)) : standard;
    }

    /** Zero for a pipe. */
    long size() throws IOException {
        return isRegular() ? Files.size(Path.of(name)) : 0;
    }

    /** Strict UTF-8, less its byte-order mark. */
    static BufferedReader reader(InputStream stream) throws IOException {
        BufferedReader reader = new BufferedReader(new InputStreamReader(stream, UTF_8.newDecoder()));
        reader.mark(1);
        if (reader.read() != BYTE_ORDER_MARK) {
            reader.reset();
        }
        return reader;
    }

    /** False for a pipe, which can be read only once. */
    public boolean isRegular() {
        return standard == null && Files.isRegularFile(Path.of(name));
    }

    /** Returns the cause of a failure to read or write, in a user's words. */
    public static String describe(IOException failure) {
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
