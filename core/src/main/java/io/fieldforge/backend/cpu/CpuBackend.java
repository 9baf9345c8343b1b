package io.fieldforge.backend.cpu;

import io.fieldforge.algebra.Curve;
import io.fieldforge.algebra.Field;
import io.fieldforge.backend.Backend;
import io.fieldforge.backend.FieldOps;
import io.fieldforge.backend.HashOps;
import io.fieldforge.backend.Lane;
import io.fieldforge.backend.MemoryBudget;
import io.fieldforge.backend.Moves;
import io.fieldforge.backend.PointOps;
import io.fieldforge.backend.PolynomialOps;
import io.fieldforge.runtime.Workers;

/** Runs each operation at once, on the engine's threads. */
public final class CpuBackend extends Backend {
    public CpuBackend(long budget) {
        super(new MemoryBudget(budget, Long.MAX_VALUE, budget));
    }

    @Override
    public Lane openLane() {
        return new Lane(this, new HostMemory()) {
            @Override
            public Moves moves() {
                return new CpuMoves(this);
            }

            @Override
            public FieldOps field(Field field) {
                return new CpuFieldOps(this, field);
            }

            @Override
            public PolynomialOps polynomials(Field field) {
                return new CpuPolynomialOps(this, field);
            }

            @Override
            public PointOps curve(Curve curve) {
                return new CpuPointOps(this, curve);
            }

            @Override
            public HashOps hashes() {
                return new CpuHashOps(this);
            }
        };
    }

    @Override
    public void finishAll() {}

    @Override
    public int parallelism() {
        return Workers.threads();
    }

    @Override
    public int saturation() {
        return parallelism();
    }

    @Override
    public void close() {}
}
