package io.fieldforge.hash;

import io.fieldforge.DeviceException;
import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.Field;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.algebra.PrimeField;
import io.fieldforge.compute.FieldVector;
import io.fieldforge.compute.Scope;
import io.fieldforge.internal.compute.Operands;
import io.fieldforge.poly.Transcript;
import io.fieldforge.spi.EngineServices;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Plonky3's duplex challenger: a {@link Transcript} on Poseidon2, whose capacity has 248 bits or more. Like Plonky3's, it ignores
 * labels, so a protocol must fix the order and the length of its messages. One serves one thread.
 */
public final class Challenger implements Transcript {
    /** The most bits of work. With more, a 31-bit field might have no witness. */
    public static final int MAX_WORK_BITS = 26;

    private static final int CAPACITY_BITS = 248;
    private static final int MAX_LOG_BATCH = 18;

    private final Poseidon2 permutation;
    private final PrimeField field;
    private final int rate;
    private final List<FieldElement> pending = new ArrayList<>();
    private List<FieldElement> state;

    /** How many elements of the rate have not been drawn. */
    private int available;

    /**
     * Starts with a state of zeros.
     *
     * @throws InvalidInputException if its state has no room beside the capacity, or its field is under 31 bits
     */
    public Challenger(Poseidon2 permutation) {
        this.permutation = permutation;
        field = permutation.field();
        rate = permutation.width() - Math.ceilDiv(CAPACITY_BITS, field.bits());
        if (rate < 1 || field.bits() < 31) {
            throw new InvalidInputException(permutation + " is too small for a challenger");
        }
        state = Collections.nCopies(permutation.width(), field.zero());
    }

    /**
     * Takes in the coefficients of elements.
     *
     * @param elements elements of the permutation's field, or of an extension of it
     * @throws InvalidInputException if one is in another field
     */
    public void observe(List<FieldElement> elements) {
        elements.forEach(element -> Operands.requireSame(field, element.field().primeField()));
        for (FieldElement element : elements) {
            for (FieldElement coefficient : element.coefficients()) {
                available = 0;
                pending.add(coefficient);
                if (pending.size() == rate) {
                    duplex();
                }
            }
        }
    }

    /**
     * Draws an element, a coefficient at a time.
     *
     * @param from the permutation's field, or an extension of it
     * @throws InvalidInputException if it is another field
     */
    public FieldElement sample(Field from) {
        Operands.requireSame(field, from.primeField());
        List<FieldElement> coefficients = new ArrayList<>();
        while (coefficients.size() < from.degree()) {
            if (available == 0) {
                duplex();
            }
            coefficients.add(state.get(--available));
        }
        return from.fromCoefficients(coefficients);
    }

    /**
     * Draws an element, and returns its lowest bits.
     *
     * @param bits how many
     * @throws InvalidInputException unless they are fewer than the modulus has, and under 64
     */
    public long sampleBits(int bits) {
        if (bits < 0 || bits >= Math.min(field.bits(), Long.SIZE)) {
            throw new InvalidInputException("cannot draw " + bits + " bits from " + field);
        }
        return sample(field).toBigInteger().longValue() & ((1L << bits) - 1);
    }

    /**
     * Finds the least witness that {@link #checkWork} accepts, on a device, and takes it in as that does.
     *
     * @param bits the difficulty, from 0 to {@value #MAX_WORK_BITS}
     * @throws InvalidInputException if the difficulty is outside that range
     * @throws DeviceException if the device's witness is wrong
     */
    public FieldElement proveWork(Scope scope, int bits) {
        requireDifficulty(bits);
        // A quarter of the expected tries, so that little is wasted past the witness. A GPU loses more by a second
        // round trip.
        long batch = 1L
                << Math.clamp(
                        bits + (EngineServices.of(scope.engine()).traits().needsLargeBatches() ? 0L : -2L),
                        0,
                        MAX_LOG_BATCH);
        long witness = bits == 0 ? 0 : -1;
        for (long first = 0; witness < 0; first += batch) {
            witness = search(scope, first, batch, bits);
        }
        if (!checkWork(field.element(witness), bits)) {
            throw new DeviceException("the device found a witness of work that is none");
        }
        return field.element(witness);
    }

    /**
     * Takes in a witness, and returns whether the next draw has that many low bits of zero. With no bits, the transcript is
     * untouched and the witness must be 0.
     *
     * @param witness an element of the permutation's field
     * @param bits the difficulty, from 0 to {@value #MAX_WORK_BITS}
     * @throws InvalidInputException if the difficulty is outside that range
     */
    public boolean checkWork(FieldElement witness, int bits) {
        requireDifficulty(bits);
        if (bits == 0) {
            return witness.isZero();
        }
        observe(List.of(witness));
        return sampleBits(bits) == 0;
    }

    /** Takes in the number of bytes, and then each byte, as elements. */
    @Override
    public void absorb(String label, byte[] data) {
        observe(IntStream.concat(
                        IntStream.of(data.length),
                        IntStream.range(0, data.length).map(i -> Byte.toUnsignedInt(data[i])))
                .mapToObj(field::element)
                .toList());
    }

    @Override
    public void absorb(String label, List<FieldElement> elements) {
        observe(elements);
    }

    @Override
    public FieldElement challenge(String label, Field from) {
        return sample(from);
    }

    /** The first of {@code count} candidates that does the work, or −1. Each gets a copy of the state that it would make. */
    private long search(Scope scope, long first, long count, int bits) {
        List<FieldElement> start = withInput(
                Stream.concat(pending.stream(), Stream.of(field.element(first))).toList());
        int width = permutation.width();
        try (FieldVector draws = scope.tidy(() -> {
            FieldVector states = scope.vector(field, start).repeat(count);
            FieldVector counting = scope.powers(field.one(), field.one(), count).exclusivePrefixSums();
            states.addInPlace(counting.columns(1, -pending.size(), width - pending.size()));
            return permutation.permuteRows(states).columns(width, rate - 1, rate);
        })) {
            ByteBuffer bytes =
                    ByteBuffer.wrap(draws.toBytes(Encoding.LITTLE_ENDIAN)).order(ByteOrder.LITTLE_ENDIAN);
            int each = field.byteLength(Encoding.LITTLE_ENDIAN);
            for (int i = 0; i < count; i++) {
                if (Integer.numberOfTrailingZeros(bytes.getInt(i * each)) >= bits) {
                    return first + i;
                }
            }
            return -1;
        }
    }

    private void duplex() {
        state = permutation.permute(withInput(pending));
        pending.clear();
        available = rate;
    }

    /** The input and zeros replace the rate, and its length is added to the first element of the capacity. */
    private List<FieldElement> withInput(List<FieldElement> input) {
        List<FieldElement> next = new ArrayList<>(state);
        for (int i = 0; i < rate && !input.isEmpty(); i++) {
            next.set(i, i < input.size() ? input.get(i) : field.zero());
        }
        next.set(rate, next.get(rate).add(field.element(input.size())));
        return next;
    }

    private static void requireDifficulty(int bits) {
        if (bits < 0 || bits > MAX_WORK_BITS) {
            throw new InvalidInputException("a proof of work has 0 to " + MAX_WORK_BITS + " bits, not " + bits);
        }
    }
}
