package io.fieldforge.internal.arithmetic.field;

import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import io.fieldforge.internal.compiler.ir.formula.FieldType;
import io.fieldforge.internal.compiler.ir.formula.Formula;
import io.fieldforge.internal.compiler.ir.formula.Layout;
import io.fieldforge.internal.compiler.ir.formula.Node;
import io.fieldforge.internal.compiler.ir.limb.Radix;
import io.fieldforge.internal.compiler.ir.routine.Routine;
import io.fieldforge.internal.compiler.ir.routine.Rows;
import io.fieldforge.internal.compiler.target.CodeLevel;
import io.fieldforge.internal.compiler.target.bytecode.BytecodePrinter;
import io.fieldforge.internal.compiler.target.bytecode.LimbRoutine;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.math.BigInteger;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/** A prime field, and the plain integers under its modulus, which have the same words. */
public final class PrimeArithmetic extends FieldArithmetic {
    private static final ValueLayout.OfLong WORD = JAVA_LONG_UNALIGNED.withOrder(ByteOrder.LITTLE_ENDIAN);
    private static final ValueLayout.OfInt HALF_WORD = JAVA_INT_UNALIGNED.withOrder(ByteOrder.LITTLE_ENDIAN);

    /** Elements of 32 bits pass through here. A new array for each block would cost more than the block's arithmetic. */
    private static final ThreadLocal<int[]> HALVES = ThreadLocal.withInitial(() -> new int[1024]);

    private final Radix radix;
    private final BytecodePrinter printer;
    private final long[] modulus;
    private final long[] half;
    private final long[] unit;
    private final long[] radixSquared;
    private final Pairs pairs = new Pairs(this);
    private volatile @Nullable Inversion inversion;
    private final StepMachines machines;

    public PrimeArithmetic(BigInteger modulus) {
        super(new FieldType.Prime(modulus));
        radix = Radix.packed(modulus, Long.SIZE);
        printer = new BytecodePrinter(modulus);
        this.modulus = radix.split(modulus);
        half = radix.split(modulus.shiftRight(1));
        unit = radix.split(radix.toMontgomery(BigInteger.ONE));
        radixSquared = radix.split(radix.toMontgomery(radix.join(unit)));
        machines = new StepMachines(this, printer);
    }

    public static BigInteger leastNonResidue(BigInteger modulus) {
        BigInteger candidate = BigInteger.TWO;
        while (isSquare(candidate, modulus)) {
            candidate = candidate.add(BigInteger.ONE);
        }
        return candidate;
    }

    /** Euler's criterion; zero counts as a square. */
    public static boolean isSquare(BigInteger value, BigInteger modulus) {
        return value.modPow(modulus.shiftRight(1), modulus).bitLength() <= 1;
    }

    @Override
    public PrimeArithmetic prime() {
        return this;
    }

    @Override
    public void invert(Rows result, Rows a) {
        Inversion known = inversion;
        if (known == null) {
            known = new Inversion(radix);
            inversion = known;
        }
        known.invert(result, a);
    }

    @Override
    public Packing packing() {
        return Pairs.serve(this) ? pairs : super.packing();
    }

    /** One operation on single elements, where the call of a loop would cost as much as the work. */
    public LimbRoutine single(Node.Op op) {
        return printer.routine(op);
    }

    public Radix radix() {
        return radix;
    }

    public BigInteger toBigInteger(long[] a) {
        Rows integer = rows(1);
        toIntegers(1, integer, Rows.of(a));
        return radix.join(integer.words());
    }

    /** Whether an integer, which may hold any bits, is under p. */
    public boolean isReduced(Rows integers, int row) {
        return modulus.length == 1
                ? Long.compareUnsigned(integers.words()[integers.start(row)], modulus[0]) < 0
                : compare(integers, row, modulus) < 0;
    }

    /** Replaces an integer by the smaller of itself and p less itself, and says whether it changed. */
    public boolean makeSmall(Rows integers, int row) {
        if (!exceedsHalf(integers, row)) {
            return false;
        }
        subtractFromModulus(integers, row);
        return true;
    }

    /** Negates an integer that is not zero. For one row, this is quicker than a call of generated code. */
    private void subtractFromModulus(Rows integers, int row) {
        long borrow = 0;
        for (int i = 0, at = integers.start(row); i < modulus.length; i++, at++) {
            long word = integers.words()[at];
            long difference = modulus[i] - word - borrow;
            borrow = ((~modulus[i] & word) | (~(modulus[i] ^ word) & difference)) >>> (Long.SIZE - 1);
            integers.words()[at] = difference;
        }
    }

    /** Writes the integer under p that a word stands for, read as unsigned. */
    public void setUnsigned(Rows integers, int row, long word) {
        if (words() > 1) {
            integers.clear(row, words());
        }
        boolean isUnder = words() > 1 || Long.compareUnsigned(word, modulus[0]) < 0;
        integers.words()[integers.start(row)] = isUnder ? word : Long.remainderUnsigned(word, modulus[0]);
    }

    /** Writes the integer under p that each signed value stands for. Signs are seldom predictable, so nothing branches on them. */
    public void setSigned(int count, Rows integers, long[] values, int from) {
        long[] words = integers.words();
        if (modulus.length == 1) {
            long p = modulus[0];
            for (int row = 0, at = integers.at(); row < count; row++, at += integers.step()) {
                long value = values[from + row];
                long near = value + (p & (value >> (Long.SIZE - 1)));
                words[at] = p < 0 || (near >= 0 && near < p) ? near : Math.floorMod(value, p);
            }
            return;
        }
        for (int row = 0, at = integers.at(); row < count; row++, at += integers.step()) {
            long sign = values[from + row] >> (Long.SIZE - 1);
            long addend = values[from + row];
            // A negative value is added to p. Once no borrow is left, the other words of p follow as they are.
            for (int i = 0; i < modulus.length; i++) {
                long word = modulus[i] & sign;
                long sum = word + addend;
                words[at + i] = sum;
                addend = (addend & ~word & sum) >> (Long.SIZE - 1);
            }
        }
    }

    /** Copies {@code count} numbers from index {@code first} of a vector's memory to words that have no gaps. */
    public void load(MemorySegment memory, long first, int count, Rows target) {
        if (radix.limbBits() == Long.SIZE) {
            MemorySegment.copy(memory, WORD, first * coefficientBytes(), target.words(), target.at(), count * words());
            return;
        }
        int[] halves = HALVES.get();
        long[] words = target.words();
        for (int done = 0; done < count; done += halves.length) {
            int more = Math.min(halves.length, count - done);
            MemorySegment.copy(memory, HALF_WORD, (first + done) * Integer.BYTES, halves, 0, more);
            for (int i = 0, at = target.at() + done; i < more; i++) {
                words[at + i] = Integer.toUnsignedLong(halves[i]);
            }
        }
    }

    /** Undoes {@link #load}. */
    public void store(MemorySegment memory, long first, int count, Rows source) {
        if (radix.limbBits() == Long.SIZE) {
            MemorySegment.copy(source.words(), source.at(), memory, WORD, first * coefficientBytes(), count * words());
            return;
        }
        int[] halves = HALVES.get();
        long[] words = source.words();
        for (int done = 0; done < count; done += halves.length) {
            int more = Math.min(halves.length, count - done);
            for (int i = 0, at = source.at() + done; i < more; i++) {
                halves[i] = (int) words[at + i];
            }
            MemorySegment.copy(halves, 0, memory, HALF_WORD, (first + done) * Integer.BYTES, more);
        }
    }

    /** Turns each integer from big-endian to little-endian, or back. */
    public void reverseBytes(int count, Rows integers) {
        long[] words = integers.words();
        int unused = Long.SIZE - radix.limbBits();
        if (words() == 1) {
            for (int row = 0, at = integers.at(); row < count; row++, at += integers.step()) {
                words[at] = Long.reverseBytes(words[at]) >>> unused;
            }
            return;
        }
        for (int row = 0; row < count; row++) {
            for (int low = integers.start(row), high = low + words() - 1; low <= high; low++, high--) {
                long first = words[low];
                words[low] = Long.reverseBytes(words[high]) >>> unused;
                words[high] = Long.reverseBytes(first) >>> unused;
            }
        }
    }

    @Override
    long[] nonResidue() {
        return valueOf(leastNonResidue(order()));
    }

    boolean exceedsHalf(Rows integers, int row) {
        return compare(integers, row, half) > 0;
    }

    int coefficientBytes() {
        return radix.bits() / Byte.SIZE;
    }

    StepMachines machines() {
        return machines;
    }

    long[] unit() {
        return unit;
    }

    public long[] radixSquared() {
        return radixSquared;
    }

    Routine printLowered(Formula formula, Layout layout) {
        return CodeLevel.current().print(formula, layout, radix, printer);
    }

    private static int compare(Rows integers, int row, long[] other) {
        long[] words = integers.words();
        int start = integers.start(row);
        int i = other.length - 1;
        while (i > 0 && words[start + i] == other[i]) {
            i--;
        }
        return Long.compareUnsigned(words[start + i], other[i]);
    }
}
