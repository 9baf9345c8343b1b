package io.fieldforge.backend.cpu;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import io.fieldforge.algebra.Field;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.algebra.internal.ElementCodec;
import io.fieldforge.algebra.internal.IntegerForm;
import io.fieldforge.algebra.internal.Representation;
import io.fieldforge.arithmetic.Bits;
import io.fieldforge.arithmetic.FieldArithmetic;
import io.fieldforge.arithmetic.PrimeArithmetic;
import io.fieldforge.backend.FieldOps;
import io.fieldforge.backend.Lane;
import io.fieldforge.backend.SeededWords;
import io.fieldforge.backend.Signedness;
import io.fieldforge.driver.Span;
import io.fieldforge.runtime.Workers;
import java.lang.foreign.MemorySegment;
import java.math.BigInteger;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

final class CpuFieldOps extends FieldOps {
    private final FieldArithmetic f;
    private final PrimeArithmetic prime;

    CpuFieldOps(Lane lane, Field field) {
        super(lane, field);
        f = Representation.host().arithmetic(field);
        prime = f.prime();
    }

    @Override
    public void combine(Operation operation, Span out, Span a, Span b) {
        Elements right = elements(b);
        lane.step("combine", () -> map(out, a, (i, x, y) -> apply(operation, x, right.getCyclic(i, y))));
    }

    @Override
    public void affine(Span out, Span a, FieldElement scale, FieldElement shift) {
        long[] factor = limbs(scale);
        long[] addend = limbs(shift);
        boolean scales = !scale.isOne();
        map(out, a, (_, x, _) -> {
            if (scales) {
                f.mul(x, x, factor);
            }
            f.add(x, x, addend);
        });
    }

    @Override
    public void addScaled(Span out, Span a, Span b, FieldElement scale) {
        Elements right = elements(b);
        long[] factor = limbs(scale);
        map(out, a, (i, x, y) -> {
            f.mul(y, right.get(i, y), factor);
            f.add(x, x, y);
        });
    }

    @Override
    public void invert(Span out, Span a) {
        Elements target = elements(out);
        Elements source = elements(a);
        Workers.forRange(a.length(), Loops.GRAIN, (from, to) -> {
            long[] product = f.one().clone();
            long[] x = f.element();
            for (long i = from; i < to; i++) {
                target.set(i, product);
                if (!f.isZero(source.get(i, x))) {
                    f.mul(product, product, x);
                }
            }
            f.invert(product, product);
            for (long i = to - 1; i >= from; i--) {
                if (f.isZero(source.get(i, x))) {
                    target.set(i, x);
                    continue;
                }
                f.mul(x, target.get(i, x), product);
                target.set(i, x);
                f.mul(product, product, source.get(i, x));
            }
        });
    }

    @Override
    public void powers(Span out, FieldElement first, FieldElement ratio) {
        Elements target = elements(out);
        long[] step = limbs(ratio);
        Workers.forRange(out.length(), Loops.GRAIN, (from, to) -> {
            long[] power = limbs(first.mul(ratio.pow(from))).clone();
            for (long i = from; i < to; i++) {
                target.set(i, power);
                f.mul(power, power, step);
            }
        });
    }

    @Override
    public void random(Span out, long seed) {
        long topMask = -1L >>> -prime.order().bitLength();
        map(out, out, (i, x, _) -> {
            SeededWords source = new SeededWords(seed, i);
            long[] words = new long[prime.words()];
            do {
                Arrays.setAll(words, _ -> source.next());
                words[words.length - 1] &= topMask;
                prime.fromWords(x, words);
            } while (!prime.isReduced(x));
            prime.fromInteger(x, x);
        });
    }

    @Override
    public void fromLongs(Span out, Span longs, Signedness signedness) {
        MemorySegment values = HostMemory.of(longs);
        map(out, out, (i, x, _) -> {
            long v = values.getAtIndex(JAVA_LONG_UNALIGNED, i);
            prime.fromLong(x, v);
            if (v < 0 && signedness == Signedness.UNSIGNED) {
                prime.add(x, x, prime.valueOf(BigInteger.ONE.shiftLeft(64)));
            }
        });
    }

    @Override
    public long toLongs(Span longs, Span a) {
        MemorySegment values = HostMemory.of(longs);
        Elements source = elements(a);
        return Loops.firstFailure(f, a.length(), Loops.GRAIN, (i, x) -> {
            long[] words = new long[prime.words()];
            prime.toInteger(x, source.get(i, x));
            boolean negative = prime.toMagnitude(words, 0, x);
            long value = negative ? -words[0] : words[0];
            MemorySegment.copy(new long[] {value}, 0, values, JAVA_LONG_UNALIGNED, i * Long.BYTES, 1);
            return Bits.length(words, 0, words.length) > Long.SIZE || (value < 0) != negative;
        });
    }

    @Override
    public long decode(Span values, IntegerForm form) {
        boolean bigEndian = form == IntegerForm.BIG_ENDIAN;
        boolean montgomery = form == IntegerForm.MONTGOMERY;
        Elements target = elements(values);
        return Loops.firstFailure(f, values.length(), Loops.GRAIN, (i, x) -> {
            if (bigEndian) {
                reverseBytes(target.memory(), i);
            }
            boolean valid = prime.loadChecked(x, target.memory(), i);
            if (!valid) {
                Arrays.fill(x, 0);
            }
            prime.fromEncoded(x, montgomery);
            target.set(i, x);
            return !valid;
        });
    }

    @Override
    public void encode(Span out, Span a, IntegerForm form) {
        boolean bigEndian = form == IntegerForm.BIG_ENDIAN;
        boolean montgomery = form == IntegerForm.MONTGOMERY;
        map(out, a, (_, x, _) -> prime.toEncoded(x, montgomery));
        if (bigEndian) {
            MemorySegment memory = HostMemory.of(out);
            Loops.forEach(f, out.length(), 8 * Loops.GRAIN, (i, _, _) -> reverseBytes(memory, i));
        }
    }

    @Override
    public boolean keepsPackedMontgomery() {
        return false;
    }

    @Override
    public void sparseProduct(Span out, Span rowStarts, Span columns, Span values, Span x) {
        MemorySegment starts = HostMemory.of(rowStarts);
        MemorySegment positions = HostMemory.of(columns);
        Elements entries = elements(values);
        Elements vector = elements(x);
        map(out, out, (row, sum, term) -> {
            long[] entry = f.element();
            Arrays.fill(sum, 0);
            long end = starts.getAtIndex(JAVA_LONG_UNALIGNED, row + 1);
            for (long k = starts.getAtIndex(JAVA_LONG_UNALIGNED, row); k < end; k++) {
                f.mul(term, entries.get(k, entry), vector.get(positions.getAtIndex(JAVA_LONG_UNALIGNED, k), term));
                f.add(sum, sum, term);
            }
        });
    }

    @Override
    protected void reduceParts(Operation operation, Span out, Span a, Span b, long rowLength, long parts) {
        Elements target = elements(out);
        Elements left = elements(a);
        Elements right = elements(b);
        long share = Math.ceilDiv(rowLength, parts);
        Loops.forEach(f, out.length(), Loops.grain(share), (part, x, y) -> {
            long[] total = identity(operation);
            long row = part / parts * rowLength;
            for (long i = part % parts * share; i < Math.min(rowLength, (part % parts + 1) * share); i++) {
                left.get(row + i, x);
                if (operation == Operation.MULTIPLY_ADD) {
                    f.mul(x, x, right.getCyclic(row + i, y));
                }
                apply(operation, total, x);
            }
            target.set(part, total);
        });
    }

    @Override
    protected void scanBlocks(Scan scan, Span out, Span a, long blockRows, @Nullable Span carries) {
        Elements target = elements(out);
        Elements source = elements(a);
        long[] factor = limbs(scan.factor());
        long columns = scan.columns();
        long runs = Math.ceilDiv(a.length(), blockRows * columns) * columns;
        Loops.forEach(f, runs, Loops.grain(blockRows), (run, x, _) -> {
            long[] running = identity(scan.operation());
            if (carries != null && run >= columns) {
                elements(carries).get(run - columns, running);
            }
            long first = run / columns * blockRows * columns + run % columns;
            for (long j = first; j < Math.min(a.length(), first + blockRows * columns); j += columns) {
                long i = scan.direction() == Direction.BACKWARD ? a.length() - 1 - j : j;
                if (scan.operation() == Operation.MULTIPLY_ADD) {
                    f.mul(running, running, factor);
                }
                apply(scan.operation(), running, source.get(i, x));
                if (carries != null) {
                    target.set(i, running);
                }
            }
            if (carries == null) {
                target.set(run, running);
            }
        });
    }

    /** Runs the body on each element of a, which it gets and changes as x, and writes the results to out. */
    private void map(Span out, Span a, Loops.Body body) {
        Elements target = elements(out);
        Elements source = elements(a);
        Loops.forEach(f, out.length(), Loops.GRAIN, (i, x, y) -> {
            body.run(i, source.get(i, x), y);
            target.set(i, x);
        });
    }

    /** x = x ∘ y. For MULTIPLY_ADD, the caller has multiplied already. */
    private void apply(Operation operation, long[] x, long[] y) {
        switch (operation) {
            case ADD, MULTIPLY_ADD -> f.add(x, x, y);
            case SUBTRACT -> f.sub(x, x, y);
            case MULTIPLY -> f.mul(x, x, y);
        }
    }

    private long[] identity(Operation operation) {
        return operation == Operation.MULTIPLY ? f.one().clone() : f.element();
    }

    private void reverseBytes(MemorySegment memory, long index) {
        byte[] bytes = memory.asSlice(index * prime.bytes(), prime.bytes()).toArray(JAVA_BYTE);
        ElementCodec.reverse(bytes, 0, bytes.length);
        MemorySegment.copy(bytes, 0, memory, JAVA_BYTE, index * bytes.length, bytes.length);
    }

    private Elements elements(Span span) {
        return new Elements(f, span);
    }

    private long[] limbs(FieldElement element) {
        return Representation.host().limbs(field, element);
    }
}
