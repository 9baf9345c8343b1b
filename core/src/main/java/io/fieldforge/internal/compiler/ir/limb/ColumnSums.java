package io.fieldforge.internal.compiler.ir.limb;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;

/**
 * Montgomery's product of several words for the JVM, which has no carry flag. Inside, numbers have limbs of w bits, fewer than
 * a word's.
 *
 * <p>A column of a product keeps two sums: H of ⌊x·y/2^w⌋, which is the high word of (x·2^(64−w))·y, and L of x·y mod
 * 2^64. Then L − H·2^w is the sum of the low parts, so a limb product costs two multiplications, two additions and no
 * mask. The limbs hold more bits than the words, so the reduction divides by more than R; the factors are shifted up to match.
 */
final class ColumnSums {
    private final Radix packed;
    private final Radix radix;
    private final ProgramBuilder program;
    private final int surplusBits;
    private final Map<Value, Value> raised = new HashMap<>();
    private Value low = Value.ZERO;
    private Value high = Value.ZERO;

    /** The program must be in the modulus's {@link Radix#unsaturated} radix. */
    ColumnSums(ProgramBuilder program, BigInteger modulus) {
        this.packed = Radix.packed(modulus, Long.SIZE);
        this.radix = Radix.unsaturated(modulus);
        this.program = program;
        this.surplusBits = radix.bits() - packed.bits();
    }

    /** (a·b + c·d + ...)/R. The products must add up to less than p·R. */
    List<Value> sumOfProducts(List<List<Value>> factors) {
        List<List<Value>> limbs = IntStream.range(0, factors.size())
                .mapToObj(k -> program.repack(factors.get(k), packed, radix, k % 2 == 0 ? surplusBits : 0))
                .toList();
        return reduced((i, j) -> {
            for (int k = 0; k < limbs.size(); k += 2) {
                accumulate(limbs.get(k).get(i), limbs.get(k + 1).get(j));
            }
        });
    }

    /** Both factors take half of the shift. If that is odd, every limb product is doubled for the last bit. */
    List<Value> square(List<Value> words) {
        boolean even = surplusBits % 2 == 0;
        List<Value> a = program.repack(words, packed, radix, surplusBits / 2);
        List<Value> once = even ? a : program.limbwise(Step.Op.ADD, a, a);
        List<Value> twice = program.limbwise(Step.Op.ADD, once, once);
        return reduced((i, j) -> {
            if (i <= j) {
                accumulate(a.get(i), i < j ? twice.get(j) : once.get(j));
            }
        });
    }

    private List<Value> reduced(BiConsumer<Integer, Integer> limbProduct) {
        int limbs = radix.limbs();
        List<Value> modulus = program.modulus();
        List<Value> quotient = new ArrayList<>();
        List<Value> result = new ArrayList<>();
        for (int column = 0; column < 2 * limbs - 1; column++) {
            for (int i = Math.max(0, column - limbs + 1); i <= Math.min(column, limbs - 1); i++) {
                limbProduct.accept(i, column - i);
                if (i < column) {
                    accumulate(quotient.get(i), modulus.get(column - i));
                }
            }
            if (column < limbs) {
                quotient.add(lowLimb(program.plain(Step.Op.MULTIPLY_LOW, low, radix.negatedInverse())));
                accumulate(quotient.getLast(), modulus.getFirst());
            } else {
                result.add(lowLimb(low));
            }
            carryToNextColumn();
        }
        result.add(low);
        List<Value> less = program.propagateCarries(program.limbwise(Step.Op.SUBTRACT, result, modulus));
        return program.repack(program.choose(program.signMask(less.getLast()), result, less), radix, packed, 0);
    }

    private void carryToNextColumn() {
        Value lowParts =
                program.plain(Step.Op.SUBTRACT, low, program.plain(Step.Op.SHIFT_LEFT, high, radix.limbBits()));
        low = program.plain(Step.Op.ADD, high, program.plain(Step.Op.SHIFT_RIGHT, lowParts, radix.limbBits()));
        // The branch also keeps HotSpot from starting later columns early and spilling them, which costs a quarter more
        // time.
        low = program.plain(Step.Op.ASSERT_AT_LEAST, low, Value.ZERO);
        high = Value.ZERO;
    }

    private void accumulate(Value x, Value y) {
        if (!x.equals(Value.ZERO) && !y.equals(Value.ZERO)) {
            Value top =
                    raised.computeIfAbsent(x, _ -> program.plain(Step.Op.SHIFT_LEFT, x, Long.SIZE - radix.limbBits()));
            low = program.plain(Step.Op.ADD, low, program.plain(Step.Op.MULTIPLY_LOW, x, y));
            high = program.plain(Step.Op.ADD, high, program.plain(Step.Op.MULTIPLY_HIGH, top, y));
        }
    }

    private Value lowLimb(Value word) {
        return program.plain(Step.Op.AND, word, radix.mask());
    }
}
