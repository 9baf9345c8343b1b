package io.fieldforge.witness.tape;

import static io.fieldforge.witness.graph.Small.WIDE;

import io.fieldforge.circom.format.KnownCurve;
import io.fieldforge.spi.Lazy;
import io.fieldforge.spi.words.WordArithmetic;
import io.fieldforge.witness.graph.Op;
import io.fieldforge.witness.graph.Operators;
import io.fieldforge.witness.graph.Small;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/**
 * The values of one computation. A register's number is its {@link Small} value, or {@link Small#WIDE} if it has none, and then four
 * words have the integer under p. That is not in Montgomery's form: shifts, comparisons and wires all need the integer itself, and most
 * products have a constant factor, whose Montgomery form is known ahead. The methods here are for operands that are not both small.
 */
final class Registers {
    /** The first registers are for the methods' own use. */
    static final int SCRATCH = 6;

    private static final int WORDS = 4;
    private static final int FIRST = 0;
    private static final int SECOND = 1;
    private static final int PRODUCT = 2;
    private static final int UNIT = 3 * WORDS;
    private static final int R_SQUARED = 4 * WORDS;
    private static final int HALF = 5 * WORDS;
    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    final long[] numbers;
    private final long[] words;
    private final Operators operators;
    private final long[] p;
    private final int valueWords;
    private final Lazy<WordArithmetic> arithmetic;

    /** The registers that a tape starts with. */
    Registers(Tape tape) {
        BigInteger modulus = tape.modulus();
        operators = new Operators(modulus);
        valueWords = tape.valueBytes() / Long.BYTES;
        // A circuit of bits may never need it, and it takes a new process a while to generate.
        arithmetic = new Lazy<>(() -> new WordArithmetic(KnownCurve.field(modulus)));
        numbers = new long[SCRATCH + tape.constants().size()];
        words = new long[WORDS * numbers.length];
        p = new long[WORDS];
        split(modulus, p, 0);
        words[UNIT] = 1;
        split(WordArithmetic.factor(modulus).pow(2).mod(modulus), words, R_SQUARED);
        split(modulus.shiftRight(1), words, HALF);
        for (int i = 0; i < tape.constants().size(); i++) {
            set(SCRATCH + i, tape.constants().get(i));
        }
    }

    /** A copy, with room for so many. */
    Registers(Registers initial, int count) {
        operators = initial.operators;
        valueWords = initial.valueWords;
        arithmetic = initial.arithmetic;
        numbers = Arrays.copyOf(initial.numbers, count);
        words = Arrays.copyOf(initial.words, WORDS * count);
        p = initial.p;
    }

    void set(int register, BigInteger residue) {
        split(residue, words, WORDS * register);
        settle(register);
    }

    BigInteger get(int register) {
        if (numbers[register] != WIDE) {
            return operators.residue(BigInteger.valueOf(numbers[register]));
        }
        ByteBuffer bytes = ByteBuffer.allocate(WORDS * Long.BYTES);
        for (int i = WORDS - 1; i >= 0; i--) {
            bytes.putLong(words[WORDS * register + i]);
        }
        return new BigInteger(1, bytes.array());
    }

    void copy(int result, int a) {
        numbers[result] = numbers[a];
        if (numbers[a] == WIDE) {
            System.arraycopy(words, WORDS * a, words, WORDS * result, WORDS);
        }
    }

    /** Writes a little-endian integer over zeros. */
    void write(int a, byte[] file, int at) {
        long number = numbers[a];
        if (number >= 0 && number != WIDE) {
            LONGS.set(file, at, number);
            return;
        }
        for (int i = 0, from = wordsOf(a, FIRST); i < valueWords; i++) {
            LONGS.set(file, at + Long.BYTES * i, words[from + i]);
        }
    }

    void add(int result, int a, int b) {
        arithmetic.get().add(words, WORDS * result, wordsOf(a, FIRST), wordsOf(b, SECOND));
        settle(result);
    }

    void subtract(int result, int a, int b) {
        arithmetic.get().subtract(words, WORDS * result, wordsOf(a, FIRST), wordsOf(b, SECOND));
        settle(result);
    }

    /** If b is a constant, the next register has its Montgomery form. */
    void multiply(int result, int a, int b, boolean byConstant) {
        if (numbers[a] == 0 || numbers[b] == 1) {
            copy(result, a);
            return;
        }
        if (numbers[b] == 0 || numbers[a] == 1) {
            copy(result, b);
            return;
        }
        int x = wordsOf(a, FIRST);
        int y = wordsOf(b, SECOND);
        int at = WORDS * result;
        if (!multiplyHalves(at, x, y)) {
            // A constant's words are there whether it is small or not.
            arithmetic.get().multiply(words, at, x, byConstant ? WORDS * (b + 1) : y);
            if (!byConstant) {
                arithmetic.get().multiply(words, at, at, R_SQUARED);
            }
        }
        settle(result);
    }

    /** Montgomery's trick. The factors of R that the products lose cancel out. */
    void invertAll(int[] results, int[] sources) {
        int product = WORDS * PRODUCT;
        System.arraycopy(words, UNIT, words, product, WORDS);
        boolean any = false;
        for (int i = 0; i < sources.length; i++) {
            if (!isOwnInverse(sources[i])) {
                System.arraycopy(words, product, words, WORDS * results[i], WORDS);
                arithmetic.get().multiply(words, product, product, wordsOf(sources[i], FIRST));
                any = true;
            }
        }
        if (any) {
            arithmetic.get().invert(words, product, product);
            arithmetic.get().multiply(words, product, product, UNIT);
            arithmetic.get().multiply(words, product, product, UNIT);
        }
        for (int i = sources.length - 1; i >= 0; i--) {
            if (isOwnInverse(sources[i])) {
                copy(results[i], sources[i]);
            } else {
                arithmetic.get().multiply(words, WORDS * results[i], WORDS * results[i], product);
                arithmetic.get().multiply(words, product, product, wordsOf(sources[i], FIRST));
                settle(results[i]);
            }
        }
    }

    long bit(int a, int index) {
        return words[wordsOf(a, FIRST) + index / Long.SIZE] >>> index & 1;
    }

    boolean areEqual(int a, int b) {
        return numbers[a] == numbers[b] && (numbers[a] != WIDE || compare(WORDS * a, WORDS * b) == 0);
    }

    /** Any other operation on two values. The rare ones go through {@link BigInteger}. */
    void apply(Op op, int result, int a, int b) {
        int x = wordsOf(a, FIRST);
        int y = wordsOf(b, SECOND);
        if (op == Op.LESS) {
            boolean negative = compare(x, HALF) > 0;
            numbers[result] = (negative == compare(y, HALF) > 0 ? compare(x, y) < 0 : negative) ? 1 : 0;
        } else if (op == Op.AND) {
            for (int i = 0; i < WORDS; i++) {
                words[WORDS * result + i] = words[x + i] & words[y + i];
            }
            settle(result);
        } else if (op == Op.SHIFT_RIGHT && numbers[b] >= 0 && numbers[b] < WORDS * Long.SIZE) {
            shiftRight(WORDS * result, x, (int) numbers[b]);
            settle(result);
        } else {
            set(result, operators.apply(op, get(a), get(b)));
        }
    }

    private boolean isOwnInverse(int a) {
        return Math.abs(numbers[a]) <= 1;
    }

    /** Where a register's words are. Those of a small value are written to a scratch register. */
    private int wordsOf(int register, int scratch) {
        long number = numbers[register];
        if (number == WIDE) {
            return WORDS * register;
        }
        int at = WORDS * scratch;
        long negative = number >> 63;
        long lowest = (p[0] & negative) + number;
        // The primes' second words are not zero, so a borrow goes no further; a prime of one word has none.
        long borrow = negative != 0 && Long.compareUnsigned(lowest, p[0]) > 0 ? 1 : 0;
        words[at] = lowest;
        words[at + 1] = (p[1] & negative) - borrow;
        words[at + 2] = p[2] & negative;
        words[at + 3] = p[3] & negative;
        return at;
    }

    /** Works out a register's number from its words. */
    private void settle(int register) {
        int at = WORDS * register;
        long lowest = words[at];
        if ((words[at + 1] | words[at + 2] | words[at + 3] | lowest >>> 62) == 0) {
            numbers[register] = lowest;
        } else if (words[at + 3] == p[3] && words[at + 2] == p[2]) {
            long borrow = Long.compareUnsigned(lowest, p[0]) > 0 ? 1 : 0;
            long less = lowest - p[0];
            numbers[register] = words[at + 1] == p[1] - borrow && less < 0 && Small.fits(less) ? less : WIDE;
        } else {
            numbers[register] = WIDE;
        }
    }

    /** The limbs of big integers have up to 128 bits, and their products need no reduction. Says whether this is one such. */
    private boolean multiplyHalves(int at, int x, int y) {
        if ((words[x + 2] | words[x + 3] | words[y + 2] | words[y + 3]) != 0) {
            return false;
        }
        words[at] = words[x] * words[y];
        words[at + 1] = Math.unsignedMultiplyHigh(words[x], words[y]);
        words[at + 2] = words[x + 1] * words[y + 1];
        words[at + 3] = Math.unsignedMultiplyHigh(words[x + 1], words[y + 1]);
        addInMiddle(at, words[x], words[y + 1]);
        addInMiddle(at, words[x + 1], words[y]);
        return Long.compareUnsigned(words[at + 3], p[3]) < 0;
    }

    private void addInMiddle(int at, long a, long b) {
        long low = a * b;
        words[at + 1] += low;
        long high = Math.unsignedMultiplyHigh(a, b) + (Long.compareUnsigned(words[at + 1], low) < 0 ? 1 : 0);
        words[at + 2] += high;
        words[at + 3] += Long.compareUnsigned(words[at + 2], high) < 0 ? 1 : 0;
    }

    private void shiftRight(int at, int x, int bits) {
        for (int i = 0, from = bits / Long.SIZE; i < WORDS; i++, from++) {
            long low = from < WORDS ? words[x + from] >>> bits : 0;
            words[at + i] = low | (from + 1 < WORDS ? words[x + from + 1] << 1 << ~bits : 0);
        }
    }

    private int compare(int x, int y) {
        int i = WORDS - 1;
        while (i > 0 && words[x + i] == words[y + i]) {
            i--;
        }
        return Long.compareUnsigned(words[x + i], words[y + i]);
    }

    private static void split(BigInteger value, long[] target, int at) {
        for (int i = 0; i < WORDS; i++) {
            target[at + i] = value.shiftRight(Long.SIZE * i).longValue();
        }
    }
}
