package io.fieldforge.spi.sections;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.fieldforge.InvalidInputException;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Queue;

/** The container of iden3's binary files: a tag, a version, and numbered sections in any order, all little-endian. */
public final class Sections {
    private static final int MAX_SECTIONS = 64;

    private static final int PIECE_BYTES = 1 << 24;

    private final MemorySegment file;
    private final Map<Integer, MemorySegment> byNumber = new HashMap<>();

    public Sections(MemorySegment file, String tag, int newestVersion) {
        this.file = file;
        Cursor cursor = new Cursor(file, "the file");
        for (int left = readHeader(cursor, tag, newestVersion); left > 0; left--) {
            add(cursor.count(), cursor.take(cursor.size()));
        }
    }

    /** Takes from a stream only so many bytes from the start of each wanted section, and stops once it has them all. */
    public Sections(InputStream stream, String tag, int newestVersion, Map<Integer, Long> wanted) throws IOException {
        file = MemorySegment.NULL;
        int left = readHeader(next(stream, tag.length() + 2 * Integer.BYTES), tag, newestVersion);
        try {
            for (long unread = 0; left > 0 && byNumber.size() < wanted.size(); left--) {
                stream.skipNBytes(unread);
                Cursor head = next(stream, Integer.BYTES + Long.BYTES);
                int number = head.count();
                unread = head.size();
                if (wanted.containsKey(number)) {
                    long taken = Math.min(unread, wanted.get(number));
                    add(number, take(stream, taken));
                    unread -= taken;
                }
            }
        } catch (EOFException _) {
            throw new InvalidInputException("the ." + tag + " file is truncated");
        }
    }

    /** The mapping lasts as long as the arena. */
    public static MemorySegment map(Path file, Arena arena) throws IOException {
        try (FileChannel channel = FileChannel.open(file)) {
            return channel.map(FileChannel.MapMode.READ_ONLY, 0, channel.size(), arena);
        }
    }

    /** Lets the system take back the pages of a part that has been read, if it is mapped. */
    public static void release(MemorySegment bytes) {
        // A mapping that can be written may hold changes that the file lacks.
        if (bytes.isMapped() && bytes.isReadOnly()) {
            bytes.unload();
        }
    }

    /** The same for the whole file. */
    public void release() {
        release(file);
    }

    public Cursor open(int number) {
        MemorySegment section = byNumber.get(number);
        if (section == null) {
            throw new InvalidInputException("section " + number + " is missing");
        }
        return new Cursor(section, "section " + number);
    }

    public boolean has(int number) {
        return byNumber.containsKey(number);
    }

    /** All of a section. */
    public MemorySegment whole(int number) {
        return open(number).rest();
    }

    /** The bytes of the file that follow a section. */
    public MemorySegment after(int number) {
        MemorySegment section = whole(number);
        return file.asSlice(section.address() - file.address() + section.byteSize());
    }

    /** Returns the number of sections. */
    private static int readHeader(Cursor cursor, String tag, int newestVersion) {
        if (!cursor.has(tag.length()) || !Arrays.equals(cursor.bytes(tag.length()), tag.getBytes(UTF_8))) {
            throw new InvalidInputException("this is not a ." + tag + " file: it does not start with '" + tag + "'");
        }
        int version = cursor.count();
        if (version < 1 || version > newestVersion) {
            throw new InvalidInputException(
                    "this ." + tag + " file has version " + version + ", and the newest known is " + newestVersion);
        }
        int count = cursor.count();
        if (count > MAX_SECTIONS) {
            throw new InvalidInputException(
                    "the header claims " + count + " sections, and the limit is " + MAX_SECTIONS);
        }
        return count;
    }

    private void add(int number, MemorySegment content) {
        if (byNumber.put(number, content) != null) {
            throw new InvalidInputException("section " + number + " appears twice");
        }
    }

    private static Cursor next(InputStream stream, int bytes) throws IOException {
        return new Cursor(MemorySegment.ofArray(stream.readNBytes(bytes)), "the file");
    }

    /** Memory is taken only for bytes that have come, whatever size the file claims. */
    private static MemorySegment take(InputStream stream, long bytes) throws IOException {
        Queue<byte[]> pieces = new ArrayDeque<>();
        for (long done = 0; done < bytes; done += PIECE_BYTES) {
            int length = (int) Math.min(PIECE_BYTES, bytes - done);
            byte[] piece = stream.readNBytes(length);
            if (piece.length < length) {
                throw new EOFException();
            }
            pieces.add(piece);
        }
        MemorySegment all = Arena.ofAuto().allocate(bytes);
        for (long done = 0; done < bytes; done += PIECE_BYTES) {
            byte[] piece = pieces.remove();
            MemorySegment.copy(piece, 0, all, JAVA_BYTE, done, piece.length);
        }
        return all;
    }
}
