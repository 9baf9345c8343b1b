package io.fieldforge.internal.compiler.target.x86;

import static io.fieldforge.internal.compiler.target.x86.Operand.Register.RCX;
import static io.fieldforge.internal.compiler.target.x86.Operand.Register.RDI;
import static io.fieldforge.internal.compiler.target.x86.Operand.Register.RDX;
import static io.fieldforge.internal.compiler.target.x86.Operand.Register.RSI;
import static io.fieldforge.internal.compiler.target.x86.Operand.Register.RSP;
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
import java.util.stream.IntStream;

/**
 * Calls a printed function directly on Java's arrays, or on a vector's memory. The code checks nothing, so every bound is checked here.
 *
 * <p>By the System V convention, the function's arguments are the address of each of four operands; the turns of its loop, which are not zero; the
 * step of each operand in bytes; and the offset of each from its address. Slices could carry those offsets, but whether HotSpot allocates a slice depends on
 * what else the JVM has run, and that doubles the time of a short call.
 */
final class NativeRoutine extends Routine {
    /** The garbage collector waits for a call, so one does at most this many products of words or vector steps: about 0.3 ms. */
    private static final int MAX_WORK = 1 << 18;

    private static final List<Operand.Register> ADDRESSES = List.of(RDI, RSI, RDX, RCX);

    /** On entry, the stack has the return address and three steps before the offsets. */
    private static final int FIRST_OFFSET_ON_STACK = 4;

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

    /** Prints the first instructions of such a function, which add each operand's offset to its address. */
    static void printOffsets(Assembler code) {
        for (int i = 0; i < ADDRESSES.size(); i++) {
            code.emit(Assembler.Op.ADD, ADDRESSES.get(i), RSP.word(FIRST_OFFSET_ON_STACK + i));
        }
    }

    @Override
    public void run(int count, Rows a, Rows b, Rows c, Rows d) {
        if (Integer.numberOfTrailingZeros(count) < logGroup) {
            throw new IllegalArgumentException(count + " rows are not whole groups of " + (1 << logGroup));
        }
        for (int first = 0; first < count; ) {
            int rows = Math.min(rowsPerCall, count - first);
            long atA = checkedOffset(extents[0], a, first, rows);
            long atB = checkedOffset(extents[1], b, first, rows);
            long atC = checkedOffset(extents[2], c, first, rows);
            long atD = checkedOffset(extents[3], d, first, rows);
            try {
                CALL.invokeExact(
                        function,
                        MemorySegment.ofArray(a.words()),
                        MemorySegment.ofArray(b.words()),
                        MemorySegment.ofArray(c.words()),
                        MemorySegment.ofArray(d.words()),
                        (long) (rows >> logGroup),
                        stepBytes(a),
                        stepBytes(b),
                        stepBytes(c),
                        stepBytes(d),
                        atA,
                        atB,
                        atC,
                        atD);
            } catch (Throwable e) {
                throw failure(e);
            }
            first += rows;
        }
    }

    @Override
    public void runOnce(long[] a, long[] b, long[] c) {
        if (logGroup > 0 || a.length < extents[0] || b.length < extents[1] || c.length < extents[2] || extents[3] > 0) {
            throw new IllegalArgumentException("the arrays are not one row of each operand");
        }
        MemorySegment atA = MemorySegment.ofArray(a);
        try {
            CALL.invokeExact(
                    function,
                    atA,
                    MemorySegment.ofArray(b),
                    MemorySegment.ofArray(c),
                    atA,
                    1L,
                    0L,
                    0L,
                    0L,
                    0L,
                    0L,
                    0L,
                    0L,
                    0L);
        } catch (Throwable e) {
            throw failure(e);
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
                    steps[3],
                    0L,
                    0L,
                    0L,
                    0L);
        } catch (Throwable e) {
            throw failure(e);
        }
    }

    private static MethodHandle link() {
        return Linker.nativeLinker()
                .downcallHandle(
                        FunctionDescriptor.ofVoid(
                                ADDRESS, ADDRESS, ADDRESS, ADDRESS, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG,
                                JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG),
                        Linker.Option.critical(true));
    }

    private static Error failure(Throwable cause) {
        return cause instanceof Error error ? error : new LinkageError("a call of generated code failed", cause);
    }

    /** The bytes before a row. If that row and the last lie within the array, so do all between them. */
    private static long checkedOffset(int extent, Rows operand, int first, int rows) {
        long start = operand.at() + (long) first * operand.step();
        long last = start + (rows - 1L) * operand.step();
        if (extent > 0 && (start < 0 || last < 0 || Math.max(start, last) + extent > operand.words().length)) {
            throw new IndexOutOfBoundsException("rows lie outside their array");
        }
        return start * Long.BYTES;
    }

    private static long stepBytes(Rows operand) {
        return (long) operand.step() * Long.BYTES;
    }
}
