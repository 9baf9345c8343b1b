package io.fieldforge.internal.compiler.ir.routine;

import java.util.Arrays;

/**
 * Rows of words in an array: row i starts at {@code at + i·step}. A step of zero repeats one row, and a negative one runs
 * backwards. What a row holds, and how long it is, is up to whoever reads it.
 */
public record Rows(long[] words, int at, int step) {
    /** Zeros. */
    public static Rows allocate(int count, int width) {
        return new Rows(new long[Math.multiplyExact(count, width)], 0, width);
    }

    /** The array as one row, or as that row over and over. */
    public static Rows of(long[] words) {
        return new Rows(words, 0, 0);
    }

    /** The index of a row's first word. */
    public int start(int row) {
        return at + row * step;
    }

    public Rows from(int row) {
        return new Rows(words, start(row), step);
    }

    /** Each row from that word on, such as the y of points. */
    public Rows skip(int wordCount) {
        return new Rows(words, at + wordCount, step);
    }

    /** One row, over and over. */
    public Rows repeat(int row) {
        return new Rows(words, start(row), 0);
    }

    /** Rows 0, n, 2n, and so on. */
    public Rows every(int n) {
        return new Rows(words, at, step * n);
    }

    /** The first {@code count} rows, last first. */
    public Rows reversed(int count) {
        return new Rows(words, start(count - 1), -step);
    }

    /** Copies {@code width} words from a row of {@code source} to a row of this. */
    public void set(int row, Rows source, int sourceRow, int width) {
        if (width == 1) {
            words[start(row)] = source.words[source.start(sourceRow)];
        } else {
            System.arraycopy(source.words, source.start(sourceRow), words, start(row), width);
        }
    }

    public void set(int row, long[] source) {
        System.arraycopy(source, 0, words, start(row), source.length);
    }

    /** Copies {@code width} words of each of the first {@code count} rows. */
    public void setAll(int count, Rows source, int width) {
        if (step == width && source.step == width) {
            set(0, source, 0, count * width);
            return;
        }
        if (width == 1) {
            for (int row = 0, to = at, from = source.at; row < count; row++, to += step, from += source.step) {
                words[to] = source.words[from];
            }
            return;
        }
        for (int row = 0; row < count; row++) {
            set(row, source, row, width);
        }
    }

    /** Copies row k of the source to row {@code indices[k]}. */
    public void scatter(int count, int[] indices, Rows source, int width) {
        for (int row = 0; row < count; row++) {
            set(indices[row], source, row, width);
        }
    }

    public long[] get(int row, int width) {
        return Arrays.copyOfRange(words, start(row), start(row) + width);
    }

    public void clear(int row, int width) {
        Arrays.fill(words, start(row), start(row) + width, 0);
    }

    public boolean isZero(int row, int width) {
        for (int i = start(row), end = i + width; i < end; i++) {
            if (words[i] != 0) {
                return false;
            }
        }
        return true;
    }

    /** Whether the first {@code width} words of a row are those of a row of {@code other}. */
    public boolean matches(int row, Rows other, int otherRow, int width) {
        int mine = start(row);
        int theirs = other.start(otherRow);
        for (int i = 0; i < width; i++) {
            if (words[mine + i] != other.words[theirs + i]) {
                return false;
            }
        }
        return true;
    }
}
