package io.fieldforge.backend.cpu;

import io.fieldforge.arithmetic.FieldArithmetic;
import io.fieldforge.runtime.Workers;
import java.util.concurrent.atomic.AtomicLong;

/** Parallel loops whose body gets scratch space of its own. */
final class Loops {
    /** Elements of light work that are worth waking a thread for. */
    static final int GRAIN = 1024;

    interface Body {
        void run(long index, long[] x, long[] y);
    }

    interface Test {
        boolean fails(long index, long[] x);
    }

    private Loops() {}

    /** A grain for items that each take {@code work} light steps. */
    static long grain(long work) {
        return Math.max(1, GRAIN / Math.max(1, work));
    }

    static void forEach(FieldArithmetic field, long count, long grain, Body body) {
        Workers.forRange(count, grain, (from, to) -> {
            long[] x = field.element();
            long[] y = field.element();
            for (long i = from; i < to; i++) {
                body.run(i, x, y);
            }
        });
    }

    /** Tests every index, and returns the first that fails, or −1. */
    static long firstFailure(FieldArithmetic field, long count, long grain, Test test) {
        AtomicLong first = new AtomicLong(Long.MAX_VALUE);
        forEach(field, count, grain, (i, x, _) -> {
            if (test.fails(i, x)) {
                first.accumulateAndGet(i, Math::min);
            }
        });
        return first.get() == Long.MAX_VALUE ? -1 : first.get();
    }
}
