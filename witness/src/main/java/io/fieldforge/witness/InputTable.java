package io.fieldforge.witness;

import com.dylibso.chicory.runtime.Memory;
import io.fieldforge.InvalidInputException;
import io.fieldforge.witness.tape.ArrayReader;
import io.fieldforge.witness.tape.ArrayWriter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * A circuit's input signals, which its module knows only by the FNV-1a hashes of their names. A bus has an entry, and so has each of
 * its members.
 *
 * @param count the number of input values
 */
record InputTable(Map<Long, Signal> byHash, int count) {
    /** The table has this many slots, or from circom 2.2 on a higher power of two. */
    private static final int MIN_SLOTS = 256;

    /** The values from {@code first} on, among all of the circuit's input values. */
    record Signal(long hash, int first, int size) {}

    /** Reads the hash table that follows the shared value in the module's memory. */
    static InputTable of(CircomInstance module) {
        int count = module.inputCount();
        List<Signal> signals = module.hasSignalSizes() ? withSizes(module) : withoutSizes(module, count);
        int start = signals.stream().mapToInt(Signal::first).min().orElse(0);
        Map<Long, Signal> byHash = new HashMap<>();
        for (Signal signal : signals) {
            if (signal.size < 0 || (long) signal.first - start + signal.size > count) {
                throw new InvalidInputException("the circuit's table of inputs is damaged");
            }
            byHash.put(signal.hash, new Signal(signal.hash, signal.first - start, signal.size));
        }
        return new InputTable(byHash, count);
    }

    static InputTable readFrom(ArrayReader in) {
        Map<Long, Signal> byHash = new HashMap<>();
        for (int[] fields : in.list(in::ints)) {
            long hash = (long) fields[0] << Integer.SIZE | Integer.toUnsignedLong(fields[1]);
            byHash.put(hash, new Signal(hash, fields[2], fields[3]));
        }
        return new InputTable(byHash, in.ints()[0]);
    }

    void writeTo(ArrayWriter out) {
        out.list(
                        List.copyOf(new TreeMap<>(byHash).values()),
                        signal -> out.ints(
                                (int) (signal.hash >> Integer.SIZE), (int) signal.hash, signal.first, signal.size))
                .ints(count);
    }

    Optional<Signal> find(String name) {
        return Optional.ofNullable(byHash.get(name.chars()
                .asLongStream()
                .reduce(0xcbf29ce484222325L, (hash, next) -> (hash ^ next) * 0x100000001b3L)));
    }

    /** Signals that do not overlap and have all the values, in order. */
    List<Signal> outermost() {
        List<Signal> cover = new ArrayList<>();
        int next = 0;
        for (Signal signal : byHash.values().stream()
                .sorted(Comparator.comparingInt(Signal::first).thenComparingInt(signal -> -signal.size))
                .toList()) {
            if (signal.first == next) {
                cover.add(signal);
                next += signal.size;
            }
        }
        return cover;
    }

    /** A slot is a hash, a position and a size. The module does not say where the table ends, but it confirms each true entry. */
    private static List<Signal> withSizes(CircomInstance module) {
        Memory memory = module.memory();
        List<Signal> signals = new ArrayList<>();
        long slotsInMemory = ((long) memory.pages() * Memory.PAGE_SIZE - module.inputTableAddress()) / 16;
        for (int slot = 0, end = MIN_SLOTS, before = -1; signals.size() > before && end <= slotsInMemory; end *= 2) {
            before = signals.size();
            for (; slot < end; slot++) {
                int at = module.inputTableAddress() + 16 * slot;
                Signal signal = new Signal(memory.readLong(at), memory.readInt(at + 8), memory.readInt(at + 12));
                if (signal.first > 0 && signal.size > 0 && module.signalSize(signal.hash) == signal.size) {
                    signals.add(signal);
                }
            }
        }
        return signals;
    }

    /** Up to circom 2.0.3, a slot is a hash and a position, and a signal ends where the next one starts. */
    private static List<Signal> withoutSizes(CircomInstance module, int count) {
        Map<Long, Integer> positions = new HashMap<>();
        for (int slot = 0; slot < MIN_SLOTS; slot++) {
            int at = module.inputTableAddress() + 12 * slot;
            positions.put(module.memory().readLong(at), module.memory().readInt(at + 8));
        }
        positions.remove(0L);
        NavigableSet<Integer> starts = new TreeSet<>(positions.values());
        return positions.entrySet().stream()
                .map(entry -> new Signal(
                        entry.getKey(),
                        entry.getValue(),
                        Objects.requireNonNullElse(starts.higher(entry.getValue()), starts.first() + count)
                                - entry.getValue()))
                .toList();
    }
}
