package io.fieldforge.internal.backend.cpu;

import io.fieldforge.algebra.Curve;
import io.fieldforge.algebra.Field;
import io.fieldforge.internal.arithmetic.field.Pairs;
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
import io.fieldforge.internal.backend.cpu.ntt.PassPlans;
import io.fieldforge.internal.compiler.target.pages.PagePool;
import io.fieldforge.internal.values.HostField;
import io.fieldforge.spi.Workers;

/** Runs each operation at once, on the engine's threads. */
public final class CpuBackend extends Backend {
    /** Freed memory is kept for reuse up to this, and up to one part in so many of the budget, as under OpenCL. */
    private static final long MAX_IDLE_BYTES = 1 << 30;

    private static final int IDLE_SHARE = 8;

    private final PagePool pages;
    private final PassPlans plans = new PassPlans();

    public CpuBackend(long budget) {
        super(new MemoryBudget(budget, Long.MAX_VALUE, budget));
        pages = new PagePool(Math.min(MAX_IDLE_BYTES, budget / IDLE_SHARE));
    }

    @Override
    public DeviceStream openStream() {
        return new DeviceStream(this, new HostMemory(pages)) {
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
                return new CpuPolynomialOps(this, field, plans);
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

    /** Only the prime field's own formulas take two elements to a lane. */
    @Override
    public boolean prefersCoefficients(Field extension) {
        return HostField.of(extension.primeField()).arithmetic().packing() instanceof Pairs;
    }

    @Override
    public void close() {
        pages.close();
    }
}
