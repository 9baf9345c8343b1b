package io.fieldforge.compute;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.algebra.Point;
import io.fieldforge.internal.compute.Call;
import io.fieldforge.internal.compute.CustomLaunch;
import io.fieldforge.internal.driver.LaunchQueue;
import io.fieldforge.internal.driver.Program;
import java.util.Arrays;

/** One kernel of a {@link KernelModule}, for {@link Scope#launch}. */
public final class Kernel {
    private final KernelModule module;
    private final Program.Function function;

    Kernel(KernelModule module, Program.Function function) {
        this.module = module;
        this.function = function;
    }

    /** Returns the name in the source. */
    public String name() {
        return function.name();
    }

    @Override
    public String toString() {
        return name();
    }

    void launch(Call call, Grid grid, Object[] arguments) {
        if (module.engine() != call.scope().engine()) {
            throw new InvalidInputException("the kernel " + this + " was compiled for another engine");
        }
        new CustomLaunch(call, function)
                .run(grid, Arrays.stream(arguments).map(this::convert).toList());
    }

    private Object convert(Object argument) {
        switch (argument) {
            case FieldVector vector -> module.requireDefined(vector.field());
            case FieldElement element -> module.requireDefined(element.field());
            case PointVector points -> module.requireDefined(points.curve());
            case Point point -> module.requireDefined(point.curve());
            default -> {}
        }
        return switch (argument) {
            case DeviceVector<?> vector -> vector.region();
            case IndexVector indices -> indices.region();
            case DeviceBuffer buffer -> buffer.region();
            case FieldElement element -> element.toBytes(Encoding.MONTGOMERY);
            case Point point -> point.toBytes(Encoding.MONTGOMERY);
            case LocalMemory local -> new LaunchQueue.Local(local.bytes());
            case Integer _, Long _ -> argument;
            default ->
                throw new InvalidInputException(
                        "a kernel takes vectors, buffers, elements, points, int, long and LocalMemory, not "
                                + argument.getClass().getSimpleName());
        };
    }
}
