package io.fieldforge.formats;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.fieldforge.InvalidInputException;
import io.fieldforge.spi.Memory;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Collects bytes: a few on the heap, and many in a temporary file, so that long input needs no large heap. A secret stays in memory. */
public final class Spool extends OutputStream {
    private static final int HEAP_BYTES = 4 << 20;

    private final ByteArrayOutputStream recent = new ByteArrayOutputStream();
    private final Arena mapping = Arena.ofShared();
    private @Nullable FileChannel file;
    private final boolean secret;

    /** The earlier parts of a secret, outside the heap. */
    private final List<MemorySegment> parts = new ArrayList<>();

    /** Starts with no bytes. */
    public Spool(boolean secret) {
        this.secret = secret;
    }

    @Override
    public void write(int value) {
        write(new byte[] {(byte) value});
    }

    @Override
    public void write(byte[] bytes) {
        write(bytes, 0, bytes.length);
    }

    @Override
    public void write(byte[] bytes, int from, int length) {
        recent.write(bytes, from, length);
        if (recent.size() >= HEAP_BYTES && secret) {
            moveToMemory();
        } else if (recent.size() >= HEAP_BYTES) {
            moveToFile();
        }
    }

    /** All that was written, until this is closed. */
    public MemorySegment content() {
        if (!parts.isEmpty()) {
            moveToMemory();
            MemorySegment whole = mapping.allocate(
                    parts.stream().mapToLong(MemorySegment::byteSize).sum());
            long done = 0;
            for (MemorySegment part : parts) {
                Memory.copy(part, whole.asSlice(done));
                done += part.byteSize();
            }
            return whole;
        }
        if (file == null) {
            return MemorySegment.ofArray(recent.toByteArray());
        }
        try {
            FileChannel whole = moveToFile();
            return whole.map(FileChannel.MapMode.READ_ONLY, 0, whole.size(), mapping);
        } catch (IOException e) {
            throw failure(e);
        }
    }

    @Override
    public void close() {
        mapping.close();
        try {
            if (file != null) {
                file.close();
            }
        } catch (IOException e) {
            throw failure(e);
        }
    }

    private void moveToMemory() {
        parts.add(mapping.allocateFrom(JAVA_BYTE, recent.toByteArray()));
        recent.reset();
    }

    /** The file has no name once it is open, so not even a kill leaves it behind. */
    private FileChannel moveToFile() {
        try {
            if (file == null) {
                file = FileChannel.open(
                        Files.createTempFile("fieldforge", ".bin"),
                        StandardOpenOption.READ,
                        StandardOpenOption.WRITE,
                        StandardOpenOption.DELETE_ON_CLOSE);
            }
            recent.writeTo(Channels.newOutputStream(file));
            recent.reset();
            return file;
        } catch (IOException e) {
            throw failure(e);
        }
    }

    private static InvalidInputException failure(IOException cause) {
        return new InvalidInputException("long input needs a temporary file in %s: %s"
                .formatted(System.getProperty("java.io.tmpdir"), InputFile.describe(cause)));
    }
}
