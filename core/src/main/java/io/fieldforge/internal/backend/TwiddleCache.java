package io.fieldforge.internal.backend;

import io.fieldforge.algebra.Field;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.internal.driver.Span;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * An engine's tables of twiddles. For a root w of order n, entry i of n/2 is w to the power of i with its log₂(n/2)
 * bits reversed. Tables that nobody uses go, oldest first, once they take an eighth of the budget or memory runs out.
 */
public final class TwiddleCache {
    private static final int BUDGET_SHARE = 8;
    private static final int MAX_TABLES = 64;

    private final long capacity;
    private final Map<FieldElement, Lease> tables = new LinkedHashMap<>(16, 0.75f, true);

    /** A table, which stays until each lease of it is closed. */
    public final class Lease implements AutoCloseable {
        private final Span table;
        private int users;

        private Lease(Span table) {
            this.table = table;
        }

        public Span table() {
            return table;
        }

        @Override
        public void close() {
            synchronized (TwiddleCache.this) {
                users--;
            }
        }
    }

    TwiddleCache(MemoryBudget budget) {
        this.capacity = budget.limit() / BUDGET_SHARE;
    }

    public synchronized Lease lease(DeviceStream stream, FieldElement root, int logSize, int itemBytes) {
        Lease lease = tables.get(root);
        if (lease == null) {
            evictIdle(stream, capacity);
            lease = new Lease(build(stream, root, logSize - 1, itemBytes));
            tables.put(root, lease);
        }
        lease.users++;
        return lease;
    }

    /** The bytes that {@link #evictIdle} could free. */
    public synchronized long idleBytes() {
        return tables.values().stream()
                .filter(lease -> lease.users == 0)
                .mapToLong(lease -> lease.table.bytes())
                .sum();
    }

    public synchronized void evictIdle(DeviceStream stream, long keptBytes) {
        for (Iterator<Lease> oldest = tables.values().iterator(); oldest.hasNext(); ) {
            Lease lease = oldest.next();
            if (lease.users == 0 && (idleBytes() > keptBytes || tables.size() > MAX_TABLES)) {
                // Another stream may still have launches queued that read it.
                stream.backend().finishAll();
                oldest.remove();
                stream.free(lease.table);
            }
        }
    }

    /** Frees every table, once no stream has work left. */
    public synchronized void clear(DeviceStream stream) {
        tables.values().forEach(lease -> stream.free(lease.table));
        tables.clear();
    }

    /** Entry i + 2^k is entry i times entry 2^k, so the table doubles in place. */
    private static Span build(DeviceStream stream, FieldElement root, int logLength, int itemBytes) {
        Field field = root.field();
        FieldOps ops = stream.field(field);
        Span table = stream.allocate(1L << logLength, itemBytes);
        try {
            ops.powers(table.slice(0, 1), field.one(), root);
            for (int k = 0; k < logLength; k++) {
                long half = 1L << k;
                ops.affine(
                        table.slice(half, half),
                        table.slice(0, half),
                        root.pow(1L << (logLength - 1 - k)),
                        field.zero());
            }
            stream.finish();
            return table;
        } catch (RuntimeException e) {
            stream.free(table);
            throw e;
        }
    }
}
