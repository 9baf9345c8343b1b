package io.fieldforge.internal.compute;

import io.fieldforge.compute.Scope;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;

/** The allocations of one scope, by the {@link Scope#tidy} that will free them. The caller holds the scope's lock. */
public final class Ownership {
    /** Counts the tidies that have begun, in any scope, so that their starts compare with any other moment. */
    private static final AtomicLong CLOCK = new AtomicLong();

    /** Innermost first. The last stands for the scope itself. */
    private final Deque<Level> levels = new ArrayDeque<>(List.of(new Level(Long.MIN_VALUE, new HashSet<>())));

    private record Level(long start, Set<Allocation> allocations) {}

    public static long now() {
        return CLOCK.get();
    }

    void add(Allocation allocation) {
        levels.getFirst().allocations.add(allocation);
    }

    /** False if it was not here. */
    boolean remove(Allocation allocation) {
        for (Level level : levels) {
            if (level.allocations.remove(allocation)) {
                return true;
            }
        }
        return false;
    }

    /** Takes an allocation away from the tidies that began after {@code moment}. */
    void backdate(Allocation allocation, long moment) {
        boolean taken = false;
        for (Level level : levels) {
            if (level.start > moment) {
                taken |= level.allocations.remove(allocation);
            } else if (taken) {
                level.allocations.add(allocation);
                return;
            }
        }
    }

    void enter() {
        levels.addFirst(new Level(CLOCK.incrementAndGet(), new HashSet<>()));
    }

    /** Ends the innermost tidy, and returns what it made, which now belongs to the next. */
    Set<Allocation> leave() {
        Set<Allocation> made = levels.removeFirst().allocations;
        levels.getFirst().allocations.addAll(made);
        return made;
    }

    List<Allocation> all() {
        List<Allocation> all = new ArrayList<>();
        levels.forEach(level -> all.addAll(level.allocations));
        return all;
    }
}
