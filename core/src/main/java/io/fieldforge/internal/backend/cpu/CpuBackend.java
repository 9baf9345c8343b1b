package io.fieldforge.internal.backend.cpu;

import io.fieldforge.algebra.Curve;
import io.fieldforge.algebra.Field;
import io.fieldforge.internal.backend.Backend;
import io.fieldforge.internal.backend.DeviceStream;
import io.fieldforge.internal.backend.FieldOps;
import io.fieldforge.internal.backend.HashOps;
import io.fieldforge.internal.backend.IntegerOps;
import io.fieldforge.internal.backend.MemoryBudget;
import io.fieldforge.internal.backend.Moves;
import io.fieldforge.internal.backend.PointOps;
import io.fieldforge.internal.backend.PolynomialOps;
import io.fieldforge.internal.backend.cpu.hashes.CpuHashOps;
import io.fieldforge.internal.backend.cpu.integers.CpuIntegerOps;
import io.fieldforge.internal.backend.cpu.moves.CpuMoves;
import io.fieldforge.spi.Workers;

/** Runs each operation at once, on the engine's threads. */
public final class CpuBackend extends Backend {
    public CpuBackend(long budget) {
        super(new MemoryBudget(budget, Long.MAX_VALUE, budget));
    }

    @Override
    public DeviceStream openStream() {
        return new DeviceStream(this, new HostMemory()) {
            @Override
            public Moves moves() {
                return new CpuMoves(this);
            }

            @Override
            public FieldOps field(Field field) {
                return new CpuFieldOps(this, field);
            }

            @Override
            public IntegerOps integers() {
                return new CpuIntegerOps(this);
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
