package io.fieldforge.witness.evaluation;

import static io.fieldforge.witness.graph.Values.UNDEFINED;

import io.fieldforge.witness.graph.Graph;
import io.fieldforge.witness.lifting.Image;
import io.fieldforge.witness.lifting.Ints;
import io.fieldforge.witness.lifting.LiftedModule;
import io.fieldforge.witness.lifting.NotSpecialised;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.IntStream;

/**
 * A module's memory, in which a cell holds a value of the graph in place of an element's bytes. Each word of four bytes has a kind. It
 * is plain until a field function first touches it, and belongs to a cell from then on. A module that uses a word in both ways, or
 * whose cells overlap, is not specialised.
 */
final class CellMemory {
    static final int STACK_POINTER = 0;
    static final int WASM_PAGE_BITS = 16;

    /** A plain word has a bit here for each byte that is not known. */
    private static final int UNKNOWN_BYTES = 15;

    /** The first word of a cell, which has its value. */
    private static final int CELL = 16;

    /** It is still as the module's data gives it. Such a cell is a constant, and must not be written. */
    private static final int GIVEN = 32;

    /** The rest of a cell, or the field library's own memory. */
    private static final int RESERVED = 64;

    private static final int PAGE_WORDS = Image.PAGE_BYTES / Integer.BYTES;
    private static final int MAX_TRAIL = 1 << 25;

    private final LiftedModule module;
    private final Graph graph;
    private final int cellBytes;

    private final int maxPages;
    private final int stackStart;
    private int[][] words = new int[1][];
    private byte[][] kinds = new byte[1][];
    private int pages;

    /** Words from here on that the module's data does not give start as unknown, and those before as zeros. */
    private int unknownFrom;

    /** The address, kind and content of each word under {@link #watched}, before each write to it. */
    private final Ints trail = new Ints();

    private int watched;
    private int lastWritten;
    private int highestWritten;
    private Set<Integer> reads = new HashSet<>();
    private int traced;

    /** A state that the words under the address {@code limit} can go back to. */
    record Checkpoint(int mark, int limit, int outerLimit) {}

    CellMemory(LiftedModule module, Graph graph, int pages, long limitBytes, int unknownFrom) {
        this.module = module;
        this.graph = graph;
        this.pages = pages;
        this.unknownFrom = unknownFrom;
        cellBytes = module.cellBytes();

        maxPages = (int) Math.min(module.maxPages(), limitBytes >> WASM_PAGE_BITS);
        grow(0);
        for (int address = Integer.BYTES; address < module.sharedCell(); address += Integer.BYTES) {
            put(address, RESERVED, 0);
        }
        claim(module.sharedCell());
        put(module.sharedCell(), CELL, UNDEFINED);
        stackStart = stackPointer();
    }

    /** Returns the size before, in WebAssembly's pages. */
    int grow(int more) {
        if (more < 0 || more > maxPages - pages) {
            throw new NotSpecialised("it is past the limit on memory");
        }
        pages += more;
        return pages - more;
    }

    int stackPointer() {
        return (int) load(STACK_POINTER, Integer.BYTES);
    }

    int read(int address) {
        if (address < traced) {
            reads.add(address);
        }
        if ((kind(address) & CELL) == 0) {
            claim(address);
        }
        return content(address);
    }

    void write(int address, int value) {
        if (kind(address) != CELL) {
            claim(address);
            if (kind(address) != CELL) {
                throw new NotSpecialised("it changes a constant");
            }
        }
        if (address < watched) {
            remember(address);
        }
        lastWritten = address;
        highestWritten = Math.max(highestWritten, address);
        words[address >>> Image.PAGE_BITS][index(address)] = value;
    }

    boolean isCell(int address) {
        return address >>> WASM_PAGE_BITS < pages && (kind(address) & CELL) != 0;
    }

    /** The signals and the constants lie under this. */
    int stackStart() {
        return stackStart;
    }

    /** A signal that has not been assigned is all zeros, and the integer that follows the last signal is not. */
    boolean isOrCanBeSignal(int address) {
        return kind(address) == CELL
                || IntStream.iterate(address, at -> at < address + cellBytes, at -> at + Integer.BYTES)
                        .allMatch(at -> kind(at) == 0 && content(at) == 0);
    }

    boolean isConstant(int address) {
        return kind(address) == (CELL | GIVEN);
    }

    /** The arguments of a call are the last cells that its caller wrote. */
    int endOfArguments() {
        return Math.max(stackPointer(), lastWritten + cellBytes);
    }

    /** Makes the free part of the stack undefined, after work that may or may not have used it. */
    void forgetFreeStack() {
        forgetFrom(stackPointer());
    }

    void forgetFrom(int free) {
        unknownFrom = Math.min(unknownFrom, free);
        for (int address = free; address <= highestWritten; address += cellBytes) {
            if (kind(address) == CELL) {
                put(address, CELL, UNDEFINED);
            }
        }
        highestWritten = Math.min(highestWritten, free - cellBytes);
    }

    long load(int address, int bytes) {
        if (bytes == Long.BYTES || address % bytes != 0) {
            int half = bytes / 2;
            return load(address, half) | (load(address + half, half) << (Byte.SIZE * half));
        }
        int word = address & -Integer.BYTES;
        if ((plainKind(address, bytes) & bitsOfBytes(address, bytes)) != 0) {
            throw new Dynamic("it reads an integer that depends on the inputs");
        }
        if (word < traced) {
            reads.add(word);
        }
        return Integer.toUnsignedLong(content(word)) >>> shift(address) & mask(bytes);
    }

    void store(int address, int bytes, int value) {
        int word = address & -Integer.BYTES;
        int kind = plainKind(address, bytes);
        if (word < watched) {
            remember(word);
        }
        int mask = (int) mask(bytes) << shift(address);
        put(
                word,
                kind & ~GIVEN & ~bitsOfBytes(address, bytes),
                (content(word) & ~mask) | (value << shift(address) & mask));
    }

    /** Whether a plain word is known in full. */
    boolean isKnown(int address) {
        return (kind(address) & ~GIVEN) == 0;
    }

    /** A cell or a plain word becomes one whose value depends on the inputs. */
    void makeUnknown(int address) {
        if (isCell(address)) {
            write(address, graph.input(-1));
        } else {
            restore(address, state(UNKNOWN_BYTES, 0));
        }
    }

    Checkpoint watch(int limit) {
        Checkpoint checkpoint = new Checkpoint(trail.size(), limit, watched);
        watched = Math.max(watched, limit);
        return checkpoint;
    }

    /** The state of each word under an address that has been written since a checkpoint. */
    NavigableMap<Integer, Long> changes(Checkpoint since, int limit) {
        NavigableMap<Integer, Long> changes = new TreeMap<>();
        for (int i = since.mark; i < trail.size(); i += 3) {
            if (trail.get(i) < limit) {
                changes.put(trail.get(i), stateOf(trail.get(i)));
            }
        }
        return changes;
    }

    void undo(Checkpoint to) {
        while (trail.size() > to.mark) {
            int content = trail.removeLast();
            int kind = trail.removeLast();
            int address = trail.removeLast();
            requireSameUse(address, kind);
            put(address, kind, content);
        }
    }

    /** Keeps the writes since a checkpoint, and forgets those that no outer one watches. */
    void release(Checkpoint checkpoint) {
        watched = checkpoint.outerLimit;
        int kept = checkpoint.mark;
        for (int i = kept; i < trail.size(); i += 3) {
            for (int part = 0; part < 3 && trail.get(i) < watched; part++) {
                trail.set(kept++, trail.get(i + part));
            }
        }
        trail.truncate(kept);
    }

    void apply(Map<Integer, Long> changes) {
        changes.forEach(this::restore);
    }

    /** Makes each word what the first changes give it if the condition holds, and else what the second do. */
    void merge(int condition, Map<Integer, Long> first, Map<Integer, Long> second) {
        Set<Integer> addresses = new TreeSet<>(first.keySet());
        addresses.addAll(second.keySet());
        for (int address : addresses) {
            long then = first.getOrDefault(address, stateOf(address));
            long otherwise = second.getOrDefault(address, stateOf(address));
            if (isCell(address)) {
                restore(address, state(CELL, graph.select(condition, (int) then, (int) otherwise)));
            } else {
                restore(address, then == otherwise ? then : state(UNKNOWN_BYTES, 0));
            }
        }
    }

    /** Runs some work, and returns the addresses under a limit that it read. */
    Set<Integer> trace(int limit, Runnable work) {
        Set<Integer> outerReads = reads;
        int outerLimit = traced;
        reads = new HashSet<>();
        traced = limit;
        try {
            work.run();
            return reads;
        } finally {
            reads = outerReads;
            traced = outerLimit;
        }
    }

    private void restore(int address, long state) {
        requireSameUse(address, (int) (state >> Integer.SIZE));
        if (address < watched) {
            remember(address);
        }
        put(address, (int) (state >> Integer.SIZE), (int) state);
    }

    private void requireSameUse(int address, int kind) {
        if (((kind(address) ^ kind) & (CELL | RESERVED)) != 0) {
            throw overlap();
        }
    }

    private void remember(int address) {
        if (trail.size() > MAX_TRAIL) {
            throw new Dynamic("it writes too much within one branch or call").forOutermostCall();
        }
        trail.add(address).add(kind(address)).add(content(address));
    }

    /** Makes a cell of plain words, with the element that they spell. */
    private void claim(int address) {
        int seen = 0;
        int longPart = 0;
        for (int at = address; at < address + cellBytes; at += Integer.BYTES) {
            seen |= kind(at);
            longPart |= at > address ? content(at) : 0;
        }
        if ((seen & (CELL | RESERVED)) != 0) {
            throw overlap();
        }
        int value = (seen & UNKNOWN_BYTES) != 0 || ((seen & GIVEN) == 0 && address >= unknownFrom)
                ? UNDEFINED
                : longPart == 0
                        ? graph.constant(content(address))
                        : StoredElement.decode(module, graph, i -> content(address + Integer.BYTES * i));
        for (int at = address + Integer.BYTES; at < address + cellBytes; at += Integer.BYTES) {
            kinds[at >>> Image.PAGE_BITS][index(at)] = RESERVED;
        }
        put(address, CELL | (seen & GIVEN), value);
    }

    private int plainKind(int address, int bytes) {
        int kind = kind(address & -Integer.BYTES);
        if (address % bytes != 0 || (kind & (CELL | RESERVED)) != 0) {
            throw overlap();
        }
        return kind;
    }

    /** Checks the address, and makes its page if there is none yet. */
    private int kind(int address) {
        int page = address >>> Image.PAGE_BITS;
        if (page >= kinds.length || kinds[page] == null || address % Integer.BYTES != 0) {
            makePage(address);
        }
        return kinds[page][index(address)];
    }

    private void makePage(int address) {
        if (address >>> WASM_PAGE_BITS >= pages || address % Integer.BYTES != 0) {
            throw new NotSpecialised("it uses an address that is past its memory, or not aligned");
        }
        int page = address >>> Image.PAGE_BITS;
        if (page >= kinds.length) {
            kinds = Arrays.copyOf(kinds, 2 * page);
            words = Arrays.copyOf(words, 2 * page);
        }
        words[page] = new int[PAGE_WORDS];
        kinds[page] = new byte[PAGE_WORDS];
        Arrays.fill(kinds[page], (byte) (unknownFrom == 0 ? UNKNOWN_BYTES : 0));
        module.image().page(page).ifPresent(data -> {
            data.bytes().asIntBuffer().get(words[page]);
            data.given().stream().forEach(word -> kinds[page][word] = GIVEN);
        });
    }

    private int content(int address) {
        return words[address >>> Image.PAGE_BITS][index(address)];
    }

    private void put(int address, int kind, int content) {
        kind(address);
        kinds[address >>> Image.PAGE_BITS][index(address)] = (byte) kind;
        words[address >>> Image.PAGE_BITS][index(address)] = content;
    }

    private long stateOf(int address) {
        return state(kind(address), content(address));
    }

    private static long state(int kind, int content) {
        return (long) kind << Integer.SIZE | Integer.toUnsignedLong(content);
    }

    private static int index(int address) {
        return address >>> 2 & (PAGE_WORDS - 1);
    }

    private static int bitsOfBytes(int address, int bytes) {
        return ((1 << bytes) - 1) << address % Integer.BYTES;
    }

    private static int shift(int address) {
        return Byte.SIZE * (address % Integer.BYTES);
    }

    private static long mask(int bytes) {
        return (1L << (Byte.SIZE * bytes)) - 1;
    }

    private static NotSpecialised overlap() {
        return new NotSpecialised("it uses some memory in two ways");
    }
}
