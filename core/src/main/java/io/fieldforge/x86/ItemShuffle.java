package io.fieldforge.x86;

import static io.fieldforge.x86.ShufflePrinter.SIDE_BITS;
import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Copies 32-bit items from one order to another, as a transposition or a bit reversal does. In each order, an item's place is the sum of
 * a term for each bit of its number. Where both orders have runs of eight, the items move in the registers of AVX2, which the processor
 * must have. The garbage collector waits meanwhile, so they should be few enough for a cache. Thread-safe.
 */
public final class ItemShuffle {
    /** It is not that of {@link NativeRoutine}, whose calls are quick only while the JIT has seen one kind of memory there. */
    private static final MethodHandle CALL = Linker.nativeLinker()
            .downcallHandle(
                    FunctionDescriptor.ofVoid(ADDRESS, ADDRESS, ADDRESS, ADDRESS, JAVA_LONG),
                    Linker.Option.critical(true));

    private static final Map<List<Integer>, Optional<Loop>> LOOPS = new ConcurrentHashMap<>();

    private final Optional<MemorySegment> function;

    /** As {@link ShufflePrinter} has them. Without a function, each square is one item. */
    private final long[] rows;

    private final long[] squares;
    private final long targetBytes;
    private final long sourceBytes;

    /** What one bit of an item's number adds to its place in the target, and in the source. Both are positive. */
    public record Bit(long target, long source) {
        public Bit reversed() {
            return new Bit(source, target);
        }
    }

    record Loop(MemorySegment function, List<Integer> bitsOfRows) {}

    public ItemShuffle(List<Bit> bits) {
        // The shortest steps come first, so that cache lines are used up while they are at hand.
        List<Bit> sorted = bits.stream()
                .sorted(Comparator.comparingLong(bit -> Math.min(bit.target, bit.source)))
                .toList();
        List<Bit> loaded = run(sorted, Bit::source);
        List<Bit> stored = run(sorted, Bit::target);
        List<Bit> order = Stream.of(loaded, stored, sorted)
                .flatMap(List::stream)
                .distinct()
                .toList();
        Optional<Loop> loop = loaded.size() == SIDE_BITS && stored.size() == SIDE_BITS && order.size() >= 2 * SIDE_BITS
                ? LOOPS.computeIfAbsent(stored.stream().map(order::indexOf).toList(), ItemShuffle::print)
                : Optional.empty();
        function = loop.map(Loop::function);
        rows = offsets(loop.map(printed -> IntStream.range(0, SIDE_BITS)
                        .mapToObj(k ->
                                new Bit(order.get(printed.bitsOfRows.get(k)).target, order.get(SIDE_BITS + k).source))
                        .toList())
                .orElse(List.of()));
        squares = offsets(order.subList(loop.isPresent() ? 2 * SIDE_BITS : 0, order.size()));
        targetBytes = (bits.stream().mapToLong(Bit::target).sum() + 1) * Integer.BYTES;
        sourceBytes = (bits.stream().mapToLong(Bit::source).sum() + 1) * Integer.BYTES;
    }

    /** If not, it copies each item alone, and slowly. */
    public boolean usesRegisters() {
        return function.isPresent();
    }

    /** The places count from item {@code to} of the target, and from item {@code from} of the source. The two must not overlap. */
    public void copy(MemorySegment target, long to, MemorySegment source, long from) {
        // Machine code checks nothing, but these do.
        MemorySegment into = target.asSlice(to * Integer.BYTES, targetBytes);
        MemorySegment outOf = source.asSlice(from * Integer.BYTES, sourceBytes);
        if (function.isPresent()) {
            call(
                    function.get(),
                    into,
                    outOf,
                    MemorySegment.ofArray(rows),
                    MemorySegment.ofArray(squares),
                    squares.length / 2);
            return;
        }
        for (int i = 0; i < squares.length; i += 2) {
            MemorySegment.copy(outOf, JAVA_INT_UNALIGNED, squares[i + 1], into, JAVA_INT_UNALIGNED, squares[i], 1);
        }
    }

    private static void call(
            MemorySegment function,
            MemorySegment target,
            MemorySegment source,
            MemorySegment rows,
            MemorySegment squares,
            long count) {
        try {
            CALL.invokeExact(function, target, source, rows, squares, count);
        } catch (Error e) {
            throw e;
        } catch (Throwable e) {
            throw new LinkageError("a call of a generated shuffle failed", e);
        }
    }

    /** Those of the bits with the terms 1, 2 and 4 that there are. */
    private static List<Bit> run(List<Bit> bits, ToLongFunction<Bit> term) {
        return IntStream.range(0, SIDE_BITS)
                .boxed()
                .flatMap(k -> bits.stream()
                        .filter(bit -> term.applyAsLong(bit) == 1 << k)
                        .limit(1))
                .toList();
    }

    static Optional<Loop> print(List<Integer> wanted) {
        ShufflePrinter printer = new ShufflePrinter(wanted);
        return ExecutableMemory.load(printer.function())
                .map(code -> new Loop(code, printer.bitsOfRows()))
                .filter(loop -> isRight(loop, wanted));
    }

    /** Tries a new loop on one square, whose items are their own numbers. */
    private static boolean isRight(Loop loop, List<Integer> wanted) {
        List<Integer> stored =
                Stream.concat(wanted.stream(), loop.bitsOfRows.stream()).toList();
        int[] items = IntStream.range(0, 1 << stored.size()).toArray();
        int[] moved = new int[items.length];
        MemorySegment rows = MemorySegment.ofArray(offsets(List.of(new Bit(8, 8), new Bit(16, 16), new Bit(32, 32))));
        call(loop.function, MemorySegment.ofArray(moved), MemorySegment.ofArray(items), rows, rows, 1);
        return IntStream.of(items)
                .allMatch(place -> moved[place]
                        == IntStream.range(0, stored.size())
                                .map(k -> (place >> k & 1) << stored.get(k))
                                .sum());
    }

    /** Every sum of some of the bits. */
    private static long[] offsets(List<Bit> bits) {
        long[] pairs = new long[2 << bits.size()];
        for (int i = 1; i < 1 << bits.size(); i++) {
            Bit lowest = bits.get(Integer.numberOfTrailingZeros(i));
            int others = i & (i - 1);
            pairs[2 * i] = pairs[2 * others] + lowest.target * Integer.BYTES;
            pairs[2 * i + 1] = pairs[2 * others + 1] + lowest.source * Integer.BYTES;
        }
        return pairs;
    }
}
