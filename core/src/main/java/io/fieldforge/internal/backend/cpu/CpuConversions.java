package io.fieldforge.internal.backend.cpu;

import io.fieldforge.internal.arithmetic.field.Pairs;
import io.fieldforge.internal.arithmetic.field.PrimeArithmetic;
import io.fieldforge.internal.backend.FieldOps;
import io.fieldforge.internal.backend.SeededWords;
import io.fieldforge.internal.backend.Signedness;
import io.fieldforge.internal.backend.cpu.integers.Integers;
import io.fieldforge.internal.compiler.ir.routine.Rows;
import io.fieldforge.internal.driver.Span;
import io.fieldforge.internal.values.IntegerForm;
import io.fieldforge.spi.Memory;
import io.fieldforge.spi.Workers;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/** Brings integers into a prime field and back. {@link FieldOps} says what each method does. */
record CpuConversions(PrimeArithmetic prime) {
    void random(Span out, long seed) {
        long topMask = -1L >>> -prime.order().bitLength();
        Elements target = Elements.of(prime, out);
        Loops.inBlocks(prime, out.length(), (first, count, x, _) -> {
            long[] words = x.words();
            boolean hasOneWord = prime.words() == 1;
            if (hasOneWord) {
                SeededWords.firstWords(seed, first, count, words);
            }
            for (int row = 0; row < count; row++) {
                words[x.start(row + 1) - 1] &= topMask;
                if (!hasOneWord || !prime.isReduced(x, row)) {
                    draw(new SeededWords(seed, first + row), topMask, x, row);
                }
            }
            prime.fromIntegers(count, x, x);
            target.store(first, count, x);
        });
    }

    private void draw(SeededWords source, long topMask, Rows x, int row) {
        do {
            for (int i = x.start(row); i < x.start(row + 1); i++) {
                x.words()[i] = source.next();
            }
            x.words()[x.start(row + 1) - 1] &= topMask;
        } while (!prime.isReduced(x, row));
    }

    void fromIntegers(Span out, Span integers, Signedness signedness) {
        if (prime.packing() instanceof Pairs pairs) {
            new PairConversions(prime, pairs)
                    .fromIntegers(
                            out,
                            integers,
                            signedness,
                            (first, count) ->
                                    fromAnyIntegers(out.slice(first, count), integers.slice(first, count), signedness));
        } else {
            fromAnyIntegers(out, integers, signedness);
        }
    }

    private void fromAnyIntegers(Span out, Span integers, Signedness signedness) {
        Elements target = Elements.of(prime, out);
        Loops.inBlocks(prime, out.length(), (first, count, x, spare) -> {
            long[] values = new Integers(integers.slice(first, count)).load(0, count, spare.words());
            if (signedness == Signedness.SIGNED) {
                prime.setSigned(count, x, values, 0);
            } else {
                for (int row = 0; row < count; row++) {
                    prime.setUnsigned(x, row, values[row]);
                }
            }
            prime.fromIntegers(count, x, x);
            target.store(first, count, x);
        });
    }

    long toIntegers(Span integers, Span a) {
        boolean areInts = integers.itemBytes() == Integer.BYTES;
        if (prime.packing() instanceof Pairs pairs) {
            new PairConversions(prime, pairs).toIntegers(integers, a);
            return -1;
        }
        return withIntegers(a, (first, count, x, bad) -> {
            long[] values = new long[count];
            for (int row = count - 1; row >= 0; row--) {
                boolean negative = prime.makeSmall(x, row);
                long magnitude = x.words()[x.start(row)];
                values[row] = negative ? -magnitude : magnitude;
                if (!x.skip(1).isZero(row, prime.words() - 1)
                        || (values[row] < 0) != negative
                        || (areInts && values[row] != (int) values[row])) {
                    bad.report(first + row);
                }
            }
            new Integers(integers.slice(first, count)).store(0, count, values);
        });
    }

    /** Each part of the elements has counters of its own, and is at least as long as they are. */
    long countValues(Span counts, Span a) {
        long share =
                Math.max(Math.max(counts.length(), Loops.grain(prime, 1)), Math.ceilDiv(a.length(), Workers.threads()));
        long[] totals = new long[(int) counts.length()];
        Loops.FirstIndex bad = new Loops.FirstIndex();
        Workers.forRange(a.length(), share, (from, to) -> {
            long[] own = to - from == a.length() ? totals : new long[totals.length];
            long outside = Workers.withThreads(1, () -> countInto(own, a.slice(from, to - from)));
            if (outside >= 0) {
                bad.report(from + outside);
            }
            if (to - from < a.length()) {
                synchronized (totals) {
                    Arrays.setAll(totals, bin -> totals[bin] + own[bin]);
                }
            }
        });
        Memory.copy(MemorySegment.ofArray(totals), HostMemory.of(counts));
        return bad.get();
    }

    /** For one thread. */
    private long countInto(long[] totals, Span a) {
        return withIntegers(a, (first, count, x, bad) -> {
            long[] words = x.words();
            for (int row = 0, at = x.at(); row < count; row++, at += x.step()) {
                long bin = words[at];
                for (int word = 1; word < x.step(); word++) {
                    bin = words[at + word] == 0 ? bin : -1;
                }
                if (bin >= 0 && bin < totals.length) {
                    totals[(int) bin]++;
                } else {
                    bad.report(first + row);
                }
            }
        });
    }

    long decode(Span values, IntegerForm form) {
        if (!(prime.packing() instanceof Pairs pairs)) {
            return decodeSingly(values, form);
        }
        Loops.FirstIndex bad = new Loops.FirstIndex();
        new PairConversions(prime, pairs)
                .decode(
                        values,
                        form,
                        (first, count) -> bad.report(first + decodeSingly(values.slice(first, count), form)));
        return bad.get();
    }

    private long decodeSingly(Span values, IntegerForm form) {
        Elements elements = Elements.of(prime, values);
        Loops.FirstIndex bad = new Loops.FirstIndex();
        Loops.inBlocks(prime, values.length(), (first, count, x, _) -> {
            elements.load(first, count, x);
            if (form == IntegerForm.BIG_ENDIAN) {
                prime.reverseBytes(count, x);
            }
            for (int row = 0; row < count; row++) {
                if (!prime.isReduced(x, row)) {
                    bad.report(first + row);
                    x.clear(row, prime.words());
                }
            }
            if (form != IntegerForm.MONTGOMERY) {
                prime.fromIntegers(count, x, x);
            }
            elements.store(first, count, x);
        });
        return bad.get();
    }

    void encode(Span out, Span a, IntegerForm form) {
        if (form == IntegerForm.MONTGOMERY) {
            Memory.copy(HostMemory.of(a), HostMemory.of(out));
            return;
        }
        if (prime.packing() instanceof Pairs pairs) {
            new PairConversions(prime, pairs).encode(out, a, form);
            return;
        }
        Elements target = Elements.of(prime, out);
        withIntegers(a, (first, count, x, _) -> {
            if (form == IntegerForm.BIG_ENDIAN) {
                prime.reverseBytes(count, x);
            }
            target.store(first, count, x);
        });
    }

    private interface IntegerBody {
        void run(long first, int count, Rows integers, Loops.FirstIndex bad);
    }

    /** Gives the body each block as plain integers, and returns the first index that it reports. */
    private long withIntegers(Span a, IntegerBody body) {
        Elements source = Elements.of(prime, a);
        Loops.FirstIndex bad = new Loops.FirstIndex();
        Loops.inBlocks(prime, a.length(), (first, count, x, _) -> {
            prime.toIntegers(count, x, source.load(first, count, x));
            body.run(first, count, x, bad);
        });
        return bad.get();
    }
}
