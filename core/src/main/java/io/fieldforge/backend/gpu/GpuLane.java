package io.fieldforge.backend.gpu;

import io.fieldforge.algebra.Curve;
import io.fieldforge.algebra.Field;
import io.fieldforge.backend.FieldOps;
import io.fieldforge.backend.Lane;
import io.fieldforge.backend.Moves;
import io.fieldforge.backend.PointOps;
import io.fieldforge.backend.PolynomialOps;
import io.fieldforge.driver.DeviceInfo;
import io.fieldforge.driver.LaunchQueue;
import io.fieldforge.driver.Program;
import java.util.List;

/** A queue of launches. */
public final class GpuLane extends Lane {
    private final GpuBackend backend;
    private final LaunchQueue queue;

    GpuLane(GpuBackend backend, LaunchQueue queue) {
        super(backend, queue);
        this.backend = backend;
        this.queue = queue;
    }

    @Override
    public Moves moves() {
        return new GpuMoves(this);
    }

    @Override
    public FieldOps field(Field field) {
        return new GpuFieldOps(this, field);
    }

    @Override
    public PolynomialOps polynomials(Field field) {
        return new GpuPolynomialOps(this, field);
    }

    @Override
    public PointOps curve(Curve curve) {
        return new GpuPointOps(this, curve);
    }

    public void launch(Program.Function function, long groups, int groupSize, List<Object> arguments) {
        if (groups > 0) {
            step(function.name(), () -> queue.launch(function, groups, groupSize, arguments));
        }
    }

    public DeviceInfo info() {
        return backend.info();
    }

    Program program(KernelFile file) {
        return backend.program(file);
    }
}
