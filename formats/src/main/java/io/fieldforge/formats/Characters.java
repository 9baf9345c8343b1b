package io.fieldforge.formats;

import java.io.IOException;
import java.io.PushbackReader;
import java.io.Reader;

/** Reads a character at a time without a reader's lock, so that a gigabyte of text takes seconds. */
final class Characters {
    private final Reader source;
    private final char[] buffer = new char[8192];
    private int position;
    private int end;

    Characters(Reader source) {
        this.source = source;
    }

    /** The next character, or −1 at the end. */
    int read() throws IOException {
        if (position == end) {
            position = 0;
            end = Math.max(0, source.read(buffer));
        }
        return position < end ? buffer[position++] : -1;
    }

    /**
     * Reads on through letters and digits, of which most text consists, but perhaps not to their end. They go to the target, from that
     * place on, while it has room. Returns the place after them.
     */
    int readPlain(char[] target, int from) {
        int last = Math.min(end, position + target.length - from);
        int stop = position;
        while (stop < last && isPlain(buffer[stop])) {
            stop++;
        }
        int count = stop - position;
        System.arraycopy(buffer, position, target, from, count);
        position = stop;
        return from + count;
    }

    /** From 0 to z, only the semicolon can end a word. A test that told letters from digits would be mispredicted in hex. */
    private static boolean isPlain(char letter) {
        return (char) (letter - '0') <= 'z' - '0' && letter != ';';
    }

    /** Undoes the last {@link #read}, which gave a character. */
    void stepBack() {
        position--;
    }

    /** All that has not been read. */
    Reader rest() throws IOException {
        PushbackReader rest = new PushbackReader(source, buffer.length);
        rest.unread(buffer, position, end - position);
        return rest;
    }
}
