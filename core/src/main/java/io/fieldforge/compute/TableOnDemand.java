package io.fieldforge.compute;

import io.fieldforge.algebra.Encoding;
import io.fieldforge.spi.Background;
import io.fieldforge.spi.EngineServices;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * A table that bases get by themselves. It takes a GPU as long as about 14 MSMs, and makes each a sixth quicker, so it is built once the
 * bases have shown that they stay in use. That happens in the background, and only in memory that is not otherwise wanted.
 */
final class TableOnDemand {
    private static final int USES_BEFORE_TABLE = 32;

    /** Fewer terms wait for launches, and not for additions. */
    private static final long MIN_TERMS = 1 << 14;

    /** The table leaves at least one part in so many of the budget free. */
    private static final int FREE_SHARE = 2;

    /** An MSM on fewer than one in so many of the bases is quicker with windows of its own. */
    private static final int MIN_SHARE_OF_TERMS = 4;

    private final Bases plain;
    private final Engine engine;
    private final AtomicInteger uses = new AtomicInteger();
    private final Background building = new Background();
    private volatile @Nullable Bases tabled;

    TableOnDemand(Bases plain, Engine engine) {
        this.plain = plain;
        this.engine = engine;
    }

    static boolean repays(Engine engine, long terms) {
        return EngineServices.of(engine).traits().needsLargeBatches() && terms >= MIN_TERMS;
    }

    /** Counts a use of these bases, and returns the best form of them that there is so far. */
    Bases serving(long from, long count) {
        if (count * MIN_SHARE_OF_TERMS < plain.length()) {
            return plain.slice(from, from + count);
        }
        if (uses.get() < USES_BEFORE_TABLE && uses.incrementAndGet() == USES_BEFORE_TABLE) {
            building.start(this::build);
        }
        return Objects.requireNonNullElse(tabled, plain).slice(from, from + count);
    }

    void close() {
        building.close();
        Bases built = tabled;
        if (built != null) {
            built.close();
        }
    }

    /** The tables of one engine are built in turn, so that each sees what the others took. */
    private void build() {
        synchronized (engine.state()) {
            long room = engine.memoryBudget() - engine.memoryBudget() / FREE_SHARE - engine.memoryInUse();
            if (room >= 2 * plain.length() * plain.curve().byteLength(Encoding.MONTGOMERY)) {
                tabled = plain.precomputed(room);
            }
        }
    }
}
