package io.fieldforge.internal.backend.cpu;

import io.fieldforge.internal.arithmetic.field.Packing;
import io.fieldforge.internal.arithmetic.field.Pairs;
import io.fieldforge.internal.arithmetic.field.PrimeArithmetic;
import io.fieldforge.internal.backend.Signedness;
import io.fieldforge.internal.backend.cpu.integers.Integers;
import io.fieldforge.internal.compiler.ir.routine.Rows;
import io.fieldforge.internal.driver.Span;
import io.fieldforge.internal.values.IntegerForm;
import io.fieldforge.spi.Workers;

/**
 * {@link CpuConversions} for a field that packs two elements into a word, as a vector's memory and an array of ints do. Each step takes both halves
 * at once, with no branch. A block that has an integer outside the usual range goes to the general code.
 */
record PairConversions(PrimeArithmetic prime, Pairs pairs) {
    private static final long BOTH = 0x1_0000_0001L;
    private static final long SIGNS = BOTH << (Integer.SIZE - 1);
    private static final long LOWER_HALF = 0xffff_ffffL;

    /** Changes the first words of a block, and returns whether it could. */
    private interface Step {
        boolean run(int words, Rows block);
    }

    /** Takes the items from {@code first} on. */
    interface General {
        void run(long first, int count);
    }

    void fromIntegers(Span out, Span integers, Signedness signedness, General general) {
        long p = prime.order().longValueExact();
        inBlocks(out, integers, general, (count, block) -> {
            long[] words = block.words();
            for (int i = 0; i < count && signedness == Signedness.SIGNED; i++) {
                long negative = (words[i] & SIGNS) >>> (Integer.SIZE - 1);
                // The sign bits stay out of the sum, so that no carry passes from one half to the other.
                words[i] = ((words[i] & ~SIGNS) + (((negative << Integer.SIZE) - negative) & (p * BOTH)))
                        ^ (words[i] & SIGNS);
            }
            return enter(count, block, IntegerForm.LITTLE_ENDIAN);
        });
    }

    /** Every element fits, as the integer of least magnitude. */
    void toIntegers(Span integers, Span a) {
        long p = prime.order().longValueExact();
        long toSignIfLarge = (Integer.MAX_VALUE - p / 2) * BOTH;
        long minusP = (-p & Integer.MAX_VALUE) * BOTH;
        inBlocks(integers, a, (_, _) -> {}, (count, block) -> {
            leave(count, block);
            long[] words = block.words();
            for (int i = 0; i < count; i++) {
                long large = (words[i] + toSignIfLarge) & SIGNS;
                words[i] = (words[i] + ((large - (large >>> (Integer.SIZE - 1))) & minusP)) | large;
            }
            return true;
        });
    }

    void decode(Span values, IntegerForm form, General general) {
        inBlocks(values, values, general, (count, block) -> {
            reorder(count, block, form);
            return enter(count, block, form);
        });
    }

    void encode(Span out, Span a, IntegerForm form) {
        inBlocks(out, a, (_, _) -> {}, (count, block) -> {
            leave(count, block);
            reorder(count, block, form);
            return true;
        });
    }

    /** Brings integers into Montgomery form, unless they are in it; or returns false if one is not under p. */
    private boolean enter(int count, Rows block, IntegerForm form) {
        long[] words = block.words();
        long toSignIfPast = (Integer.MAX_VALUE + 1L - prime.order().longValueExact()) * BOTH;
        long signs = 0;
        for (int i = 0; i < count; i++) {
            signs |= words[i] | (words[i] + toSignIfPast);
        }
        if ((signs & SIGNS) != 0) {
            return false;
        }
        if (form != IntegerForm.MONTGOMERY) {
            pairs.multiply(count, block, block, pairs.uniform(prime.radixSquared()));
        }
        return true;
    }

    private void leave(int count, Rows block) {
        pairs.multiply(count, block, block, pairs.uniform(new long[] {1}));
    }

    private static void reorder(int count, Rows block, IntegerForm form) {
        if (form == IntegerForm.BIG_ENDIAN) {
            long[] words = block.words();
            for (int i = 0; i < count; i++) {
                words[i] = Long.rotateLeft(Long.reverseBytes(words[i]), Integer.SIZE);
            }
        }
    }

    /** Either side may have longs. */
    private void inBlocks(Span out, Span in, General general, Step step) {
        Workers.forRange(out.length(), Loops.grain(prime, 1), (from, to) -> {
            Rows block = pairs.block((int) Math.min(Integers.BLOCK, to - from));
            Integers source = new Integers(in);
            Integers target = new Integers(out);
            for (long first = from; first < to; first += Integers.BLOCK) {
                int count = (int) Math.min(Integers.BLOCK, to - first);
                boolean fits = source.loadInts(first, count, Packing.memoryOf(block));
                block.words()[(count - 1) / 2] &= count % 2 == 0 ? -1 : LOWER_HALF;
                if (fits && step.run(pairs.rowsFor(count), block)) {
                    target.storeInts(first, count, Packing.memoryOf(block));
                } else {
                    general.run(first, count);
                }
            }
        });
    }
}
