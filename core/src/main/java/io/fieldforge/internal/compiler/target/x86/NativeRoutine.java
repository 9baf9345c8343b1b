package io.fieldforge.internal.compiler.target.x86;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.fieldforge.internal.compiler.ir.formula.Layout;
import io.fieldforge.internal.compiler.ir.routine.Routine;
import io.fieldforge.internal.compiler.ir.routine.Rows;
import io.fieldforge.internal.compiler.ir.routine.RowsInMemory;
import io.fieldforge.spi.Memory;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;

/** Calls a printed function directly on Java's arrays, or on a vector's memory. The code checks nothing, so every bound is checked here. */
final class NativeRoutine extends Routine {
    /** The garbage collector waits for a call, so one does at most this many products of words or vector steps: about 0.3 ms. */
    private static final int MAX_WORK = 1 << 18;

    /** The JIT makes a handle quick only if it is a constant, so there is one for all functions. */
    private static final MethodHandle CALL = link();

    /** The other stays quick only while the JIT has seen nothing but arrays of longs there. */
    private static final MethodHandle CALL_IN_MEMORY = link();

    private final MemorySegment function;

    /** For each of the four operands, the words that the function may touch in a row. */
    private final int[] extents;

    private final int logGroup;
    private final int rowsPerCall;

    /** For a function whose loop takes {@code group} rows, a power of two, in each turn, at that much work. */
    NativeRoutine(MemorySegment function, Layout layout, int words, int group, int work) {
        this.function = function;
        this.extents = IntStream.range(0, 4)
                .map(operand -> Math.multiplyExact(layout.extent(operand), words))
                .toArray();
        this.logGroup = Integer.numberOfTrailingZeros(group);
        this.rowsPerCall = group * Math.max(1, MAX_WORK / Math.max(1, work));
    }

    @Override
    public void run(int count, Rows a, Rows b, Rows c, Rows d) {
        if (Integer.numberOfTrailingZeros(count) < logGroup) {
            throw new IllegalArgumentException(count + " rows are not whole groups of " + (1 << logGroup));
        }
        for (int first = 0; first < count; ) {
            int rows = Math.min(rowsPerCall, count - first);
            MemorySegment atA = checked(extents[0], a, first, rows);
            MemorySegment atB = checked(extents[1], b, first, rows);
            MemorySegment atC = checked(extents[2], c, first, rows);
            MemorySegment atD = checked(extents[3], d, first, rows);
            try {
                CALL.invokeExact(
                        function,
                        atA,
                        atB,
                        atC,
                        atD,
                        (long) (rows >> logGroup),
                        stepBytes(a),
                        stepBytes(b),
                        stepBytes(c),
                        stepBytes(d));
            } catch (Throwable e) {
                throw failure(e);
            }
            first += rows;
        }
    }

    @Override
    public int runInMemory(int count, List<RowsInMemory> operands) {
        int whole = count >> logGroup << logGroup;
        for (long first = 0; first < whole; first += rowsPerCall) {
            callInMemory(first, (int) Math.min(rowsPerCall, whole - first), operands);
        }
        return whole;
    }

    /** Slicing checks the bounds. */
    private void callInMemory(long first, int rows, List<RowsInMemory> operands) {
        MemorySegment[] memory = new MemorySegment[extents.length];
        long[] steps = new long[extents.length];
        for (int i = 0; i < extents.length; i++) {
            RowsInMemory operand = operands.get(extents[i] == 0 ? 0 : i);
            steps[i] = (long) operand.step() * Long.BYTES;
            memory[i] = Memory.unguarded(
                    operand.memory().asSlice(first * steps[i], (rows - 1) * steps[i] + (long) extents[i] * Long.BYTES));
        }
        try {
            CALL_IN_MEMORY.invokeExact(
                    function,
                    memory[0],
                    memory[1],
                    memory[2],
                    memory[3],
                    (long) (rows >> logGroup),
                    steps[0],
                    steps[1],
                    steps[2],
                    steps[3]);
        } catch (Throwable e) {
            throw failure(e);
        }
    }

    private static MethodHandle link() {
        return Linker.nativeLinker()
                .downcallHandle(
                        FunctionDescriptor.ofVoid(
                                ADDRESS, ADDRESS, ADDRESS, ADDRESS, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG,
                                JAVA_LONG),
                        Linker.Option.critical(true));
    }

    private static Error failure(Throwable cause) {
        return cause instanceof Error error ? error : new LinkageError("a call of generated code failed", cause);
    }

    /** The memory from a row on. If that row and the last lie within the array, so do all between them. */
    private static MemorySegment checked(int extent, Rows operand, int first, int rows) {
        long start = extent == 0 ? 0 : operand.at() + (long) first * operand.step();
        if (extent > 0) {
            Objects.checkFromIndexSize(start, extent, operand.words().length);
            Objects.checkFromIndexSize(start + (rows - 1L) * operand.step(), extent, operand.words().length);
        }
        return MemorySegment.ofArray(operand.words()).asSlice(start * Long.BYTES);
    }

    private static long stepBytes(Rows operand) {
        return (long) operand.step() * Long.BYTES;
    }
}
