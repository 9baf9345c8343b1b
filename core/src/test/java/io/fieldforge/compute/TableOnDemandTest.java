package io.fieldforge.compute;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.fieldforge.OnEveryDevice;
import io.fieldforge.algebra.Bn254;
import io.fieldforge.algebra.Curve;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.Point;
import io.fieldforge.spi.Background;
import org.junit.jupiter.api.Test;

class TableOnDemandTest extends OnEveryDevice {
    private static final Curve CURVE = Bn254.G1;
    private static final int TERMS = 64;
    private static final int USES = 40;

    @Test
    void basesThatStayInUseGetATableAndGiveTheSameSums() {
        assertTrue(bytesAfterManyUses(1 << 26) > 2L * TERMS * CURVE.byteLength(Encoding.MONTGOMERY));
    }

    @Test
    void noTableTakesMemoryFromTheLastHalfOfTheBudget() {
        assertEquals(0, bytesAfterManyUses(0));
    }

    /** What the bases take in addition, where so much of the budget's first half is free. */
    private long bytesAfterManyUses(long free) {
        long budget = 1 << 27;
        try (Engine own = Engine.builder()
                        .device(engine.device())
                        .memoryBudget(budget)
                        .open();
                Scope work = own.scope()) {
            work.buffer(budget / 2 - free);
            FieldVector logs = work.random(CURVE.scalarField(), TERMS, 1);
            FieldVector scalars = work.random(CURVE.scalarField(), TERMS, 2).slice(3, TERMS);
            Point expected = CURVE.generator().mul(scalars.innerProduct(logs.slice(3, TERMS)));
            long empty = own.memoryInUse();
            long gained;
            PointVector points = work.multiples(CURVE.generator(), logs).share();
            try (Bases bases = new Bases(points, new TableOnDemand(new Bases(points), own))) {
                long plain = own.memoryInUse();
                for (int use = 0; use < USES; use++) {
                    try (Bases view = bases.slice(1, TERMS).slice(2, TERMS - 1)) {
                        assertEquals(expected, view.msm(scalars));
                    }
                    Background.awaitAll();
                }
                gained = own.memoryInUse() - plain;
            }
            assertEquals(empty, own.memoryInUse());
            return gained;
        }
    }
}
