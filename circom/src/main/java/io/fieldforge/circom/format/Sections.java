package io.fieldforge.circom.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fieldforge.InvalidInputException;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

/** The container of iden3's binary files: a tag, a version, and numbered sections in any order, all little-endian. */
public final class Sections {
    private static final int MAX_SECTIONS = 64;

    private final MemorySegment file;
    private final Map<Integer, MemorySegment> byNumber = new HashMap<>();

    public Sections(MemorySegment file, String tag, int newestVersion) {
        this.file = file;
        Cursor cursor = new Cursor(file, "the file");
        if (file.byteSize() < tag.length() || !Arrays.equals(cursor.bytes(tag.length()), tag.getBytes(UTF_8))) {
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
        for (int i = 0; i < count; i++) {
            int number = cursor.count();
            if (byNumber.put(number, cursor.take(cursor.size())) != null) {
                throw new InvalidInputException("section " + number + " appears twice");
            }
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
}
