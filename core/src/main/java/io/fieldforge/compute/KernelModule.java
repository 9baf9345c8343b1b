package io.fieldforge.compute;

import io.fieldforge.InvalidInputException;
import io.fieldforge.codegen.SourceBuilder;
import io.fieldforge.internal.driver.Program;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HashSet;
import java.util.Set;

/** The caller's own kernels, compiled for one engine. Thread-safe; it stays loaded until the engine closes. */
public final class KernelModule {
    private static final int FATBIN_MAGIC = 0xba55ed50;
    private static final int FATBIN_HEADER_BYTES = 16;

    private final Engine engine;
    private final Program program;
    private final Set<Object> subjects = new HashSet<>();

    KernelModule(Engine engine, Program program, SourceBuilder source) {
        this.engine = engine;
        this.program = program;
        subjects.addAll(source.fields());
        subjects.addAll(source.curves());
    }

    /**
     * Returns the kernel of that name, for {@link Scope#launch}.
     *
     * @param name the kernel's name in the source
     * @throws InvalidInputException if the source has none
     */
    public Kernel kernel(String name) {
        return new Kernel(this, engine.state().whileOpen(() -> program.function(name)));
    }

    Engine engine() {
        return engine;
    }

    /** Data of a field or curve that the source does not define would be read with another layout or modulus. */
    void requireDefined(Object fieldOrCurve) {
        if (!subjects.contains(fieldOrCurve)) {
            throw new InvalidInputException(
                    "the kernel's source does not define " + fieldOrCurve + ", so it cannot take that layout");
        }
    }

    /** The driver is given no length, and would read past a truncated file. */
    static void checkFatbin(byte[] bytes) {
        ByteBuffer header = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
        if (bytes.length < FATBIN_HEADER_BYTES || header.getInt(0) != FATBIN_MAGIC) {
            throw new InvalidInputException("this is not a fatbin; make one with 'fieldforge generate --fatbin'");
        }
        if (header.getLong(8) != bytes.length - header.getChar(6)) {
            throw new InvalidInputException("the fatbin is truncated or damaged: its header does not match its size");
        }
    }
}
