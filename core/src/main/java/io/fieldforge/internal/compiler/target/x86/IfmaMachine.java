package io.fieldforge.internal.compiler.target.x86;

import io.fieldforge.internal.compiler.ir.dataflow.Dataflow;
import io.fieldforge.internal.compiler.ir.dataflow.LazyReduction;
import io.fieldforge.internal.compiler.ir.dataflow.StepMachine;
import io.fieldforge.internal.compiler.ir.dataflow.Timetable;
import io.fieldforge.internal.compiler.ir.limb.Radix;
import io.fieldforge.internal.compiler.target.pages.ExecutableMemory;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/**
 * Runs steps in limbs of 52 bits, with {@link LazyReduction}. {@link IfmaLoop} has the code. There are two forms. With eight rows, a slot is a
 * vector for each limb, with a row in each lane. With one, a slot is one vector of limbs, and the lanes take the eight products of a step.
 */
final class IfmaMachine extends NativeMachine {
    static final int LIMB_BITS = 52;
    static final int LANES = 8;

    /** An operand is under 2^12·p once it is made positive, and a sum of two products of such must reduce to under 2p. */
    private static final int SPARE_BITS = 25;

    /** A light entry starts with the place of a vector in the header: zeros for a sum, or ones for a difference. A larger number starts products. */
    static final int FIRST_PRODUCT_CODE = 2 * LANES;

    private final Radix limbs;
    private final long[] modulus;
    private final int rows;

    private IfmaMachine(Radix words, Radix limbs, int rows, MemorySegment function) {
        super(words, function);
        this.limbs = limbs;
        this.rows = rows;
        modulus = limbs.split(words.modulus());
    }

    /** For one row or eight. Empty for a field that this does not serve, and if the system refuses the code. */
    static Optional<StepMachine> print(Radix words, int rows) {
        Radix limbs = new Radix(
                words.modulus(),
                LIMB_BITS,
                Math.ceilDiv(Math.max(words.bits(), words.modulus().bitLength() + SPARE_BITS), LIMB_BITS));
        if (words.limbs() == 1 || limbs.limbs() > LANES) {
            return Optional.empty();
        }
        return ExecutableMemory.load(new IfmaLoop(limbs, rows).function())
                .map(code -> new IfmaMachine(words, limbs, rows, code));
    }

    static int code(Dataflow.Op product) {
        return FIRST_PRODUCT_CODE + product.ordinal();
    }

    static int operands(Dataflow.Op product) {
        return product == Dataflow.Op.SQUARE ? 1 : product == Dataflow.Op.MULTIPLY ? 2 : 4;
    }

    @Override
    public int rows() {
        return rows;
    }

    @Override
    public int slotWords() {
        return rows == 1 ? LANES : limbs.limbs() * LANES;
    }

    /** Zeros, ones, and a slot for the results of lanes that have no work. */
    @Override
    public long[] header() {
        long[] header = new long[3 * LANES];
        Arrays.fill(header, LANES, 2 * LANES, -1);
        return header;
    }

    @Override
    public Dataflow prepared(Dataflow flow) {
        return LazyReduction.of(flow, BigInteger.ONE.shiftLeft(limbs.bits() - words.bits()));
    }

    /** Nothing holds an array on the heap to the lines of the cache. */
    @Override
    public MemorySegment allocate(int wordCount, Arena arena) {
        return arena.allocate((long) wordCount * Long.BYTES, LANES * Long.BYTES);
    }

    @Override
    public void put(long[] image, int slot, int row, long[] element, int at) {
        for (int i = 0; i < limbs.limbs(); i++) {
            int word = i * LIMB_BITS / Long.SIZE;
            int shift = i * LIMB_BITS % Long.SIZE;
            long low = word < words.limbs() ? element[at + word] : 0;
            long high = word + 1 < words.limbs() ? element[at + word + 1] : 0;
            image[slot + i * rows + row] = (low >>> shift | high << 1 << ~shift) & limbs.mask();
        }
    }

    /** The slot holds a product, which is under 2p. */
    @Override
    public void get(long[] image, int slot, int row, long[] element, int at) {
        int top = limbs.limbs() - 1;
        while (top > 0 && image[slot + top * rows + row] == modulus[top]) {
            top--;
        }
        long excess = image[slot + top * rows + row] >= modulus[top] ? -1 : 0;
        Arrays.fill(element, at, at + words.limbs(), 0);
        long limb = 0;
        for (int i = 0; i * LIMB_BITS < words.limbs() * Long.SIZE; i++) {
            limb = (limb >> LIMB_BITS) + image[slot + i * rows + row] - (modulus[i] & excess);
            int word = i * LIMB_BITS / Long.SIZE;
            int shift = i * LIMB_BITS % Long.SIZE;
            element[at + word] |= (limb & limbs.mask()) << shift;
            if (word + 1 < words.limbs()) {
                element[at + word + 1] |= (limb & limbs.mask()) >>> 1 >>> ~shift;
            }
        }
    }

    @Override
    public void putConstant(long[] image, int slot, BigInteger value) {
        long[] parts = limbs.split(limbs.toMontgomery(value));
        for (int i = 0; i < parts.length; i++) {
            Arrays.fill(image, slot + i * rows, slot + (i + 1) * rows, parts[i]);
        }
    }

    /** Products are their code, and then the slots of all lanes for the result and for each operand in turn. */
    @Override
    public char[] encode(List<Timetable.Step> steps) {
        StringBuilder table = new StringBuilder();
        for (Timetable.Step step : steps) {
            int[] entries = step.entries();
            if (step.op().isLight()) {
                for (int at = 0; at < entries.length; at += Timetable.ENTRY) {
                    table.append((char) (entries[at] == Dataflow.Op.ADD.ordinal() ? 0 : LANES));
                    table.append((char) entries[at + 1])
                            .append((char) entries[at + 2])
                            .append((char) entries[at + 3]);
                }
                continue;
            }
            table.append((char) code(step.op()));
            for (int place = 1; place <= 1 + operands(step.op()); place++) {
                for (int lane = 0; lane < LANES / rows; lane++) {
                    table.append((char)
                            (lane < step.size()
                                    ? entries[lane * Timetable.ENTRY + place]
                                    : place == 1 ? 2 * LANES : 0));
                }
            }
        }
        return table.toString().toCharArray();
    }
}
