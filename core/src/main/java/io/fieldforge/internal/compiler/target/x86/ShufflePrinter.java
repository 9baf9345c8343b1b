package io.fieldforge.internal.compiler.target.x86;

import static io.fieldforge.internal.compiler.target.x86.Operand.Register.R10;
import static io.fieldforge.internal.compiler.target.x86.Operand.Register.R8;
import static io.fieldforge.internal.compiler.target.x86.Operand.Register.RAX;
import static io.fieldforge.internal.compiler.target.x86.Operand.Register.RCX;
import static io.fieldforge.internal.compiler.target.x86.Operand.Register.RDI;
import static io.fieldforge.internal.compiler.target.x86.Operand.Register.RDX;
import static io.fieldforge.internal.compiler.target.x86.Operand.Register.RSI;

import io.fieldforge.internal.compiler.target.Shuffle;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;

/**
 * Prints the loop of an {@link Shuffle} in AVX2. Each turn loads a square of eight registers of eight items, reorders it, and stores
 * it. An item's place in the square has six bits, three for its lane and three for its register, and each step exchanges some of them.
 *
 * <p>The function takes the target, the source, the offsets of a square's rows, those of the squares, and their number. Offsets count
 * bytes, and come in pairs: the target's, then the source's.
 */
final class ShufflePrinter {
    private static final int SIDE_BITS = Shuffle.SIDE_BITS;

    private static final int SIDE = 1 << SIDE_BITS;

    private final Assembler code = new Assembler();
    private final VectorAssembler vectors = new VectorAssembler(code, VectorUnit.AVX2);
    private final List<Operand.Vector> rows = new ArrayList<>(
            IntStream.range(0, SIDE).mapToObj(Operand.Vector::new).toList());

    /** For each bit of a place, which bit it was when the square was loaded. */
    private final List<Integer> bits =
            new ArrayList<>(IntStream.range(0, 2 * SIDE_BITS).boxed().toList());

    private Operand.Vector spare = new Operand.Vector(SIDE);

    /** Writes the lower (0) or the upper (1) result of two registers. */
    private interface Step {
        void emit(Operand.Vector target, Operand.Vector left, Operand.Vector right, int part);
    }

    /** Prints the loop that brings these three bits into the lanes. */
    ShufflePrinter(List<Integer> wanted) {
        Assembler.Label turn = new Assembler.Label();
        code.bind(turn);
        forEachRow(RSI, 1, vectors::load);
        fillHighestBit(wanted.getLast());
        fillLowBits(wanted.get(0), wanted.get(1));
        forEachRow(RDI, 0, (row, memory) -> vectors.store(memory, row));
        code.addConstant(RCX, 2 * Long.BYTES);
        code.decrement(R8);
        code.jumpUnlessZero(turn);
        vectors.zeroUpper();
        code.ret();
    }

    byte[] function() {
        return code.toBytes();
    }

    /** The bits that number the rows when they are stored. */
    List<Integer> bitsOfRows() {
        return List.copyOf(bits.subList(SIDE_BITS, bits.size()));
    }

    private void fillHighestBit(int wanted) {
        while (bits.indexOf(wanted) < 2) {
            interleave(SIDE_BITS);
        }
        int place = bits.indexOf(wanted);
        if (place != 2) {
            combine(place, vectors::joinQuarters);
            Collections.swap(bits, 2, place);
        }
    }

    /** A bit that is in the wrong one of the two places must first be pushed out, by one that is not wanted. */
    private void fillLowBits(int lowest, int second) {
        while (bits.get(0) != lowest || bits.get(1) != second) {
            int next = bits.indexOf(bits.get(0) == second ? lowest : second);
            int unwanted = bits.get(SIDE_BITS) == lowest || bits.get(SIDE_BITS) == second ? SIDE_BITS + 1 : SIDE_BITS;
            interleave(next >= SIDE_BITS ? next : unwanted);
        }
    }

    /** The bit at that place becomes the lowest, the lowest becomes the second, and the second goes to that place. */
    private void interleave(int place) {
        combine(place, vectors::interleaveHalves);
        Collections.swap(bits, 1, place);
        Collections.swap(bits, 0, 1);
    }

    /** Runs a step on each two rows that differ in the bit at that place. */
    private void combine(int place, Step step) {
        int distance = 1 << (place - SIDE_BITS);
        for (int low = 0; low < SIDE; low++) {
            if ((low & distance) == 0) {
                Operand.Vector right = rows.get(low + distance);
                step.emit(spare, rows.get(low), right, 0);
                step.emit(right, rows.get(low), right, 1);
                spare = rows.set(low, spare);
            }
        }
    }

    private void forEachRow(Operand.Register base, int placeInPair, BiConsumer<Operand.Vector, Operand> move) {
        code.emit(Assembler.Op.LOAD, R10, RCX.word(placeInPair));
        code.emit(Assembler.Op.ADD, R10, base);
        for (int row = 0; row < SIDE; row++) {
            code.emit(Assembler.Op.LOAD, RAX, RDX.word(2 * row + placeInPair));
            code.emit(Assembler.Op.ADD, RAX, R10);
            move.accept(rows.get(row), RAX.word(0));
        }
    }
}
