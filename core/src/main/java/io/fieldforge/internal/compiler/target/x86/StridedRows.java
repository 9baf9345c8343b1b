package io.fieldforge.internal.compiler.target.x86;

import static io.fieldforge.internal.compiler.target.x86.Operand.Register.R10;
import static io.fieldforge.internal.compiler.target.x86.Operand.Register.RAX;
import static io.fieldforge.internal.compiler.target.x86.Operand.Register.RSP;

import io.fieldforge.internal.compiler.ir.lanes.LaneProgram;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntConsumer;
import java.util.stream.Gatherers;

/**
 * Moves words between the rows of one operand and the stack, where those of all lanes lie side by side. Gathers and scatters are slower
 * than this on many processors. With AVX-512, two neighbouring words of a row move together.
 *
 * @param slots the place of each word on the stack
 * @param idle registers that hold nothing
 */
record StridedRows(
        VectorAssembler vectors,
        Operand.Register pointer,
        Operand step,
        Function<LaneProgram.Word, Operand.Memory> slots,
        List<Operand.Vector> idle) {

    /** A word, and the one after it. The rows of even lanes have a quarter of one register each, and the odd ones of the other. */
    private record Pair(LaneProgram.Word low, LaneProgram.Word high, Operand.Vector even, Operand.Vector odd) {
        Operand.Vector ofLane(int lane) {
            return lane % 2 == 0 ? even : odd;
        }
    }

    /** Words that one walk along the rows moves. */
    private record Batch(List<Pair> pairs, List<LaneProgram.Word> singles) {}

    /** The words all belong to one part of the rows. */
    void load(List<LaneProgram.Word> words) {
        for (Batch batch : batches(words)) {
            walk(words.getFirst().part(), lane -> {
                batch.pairs.forEach(
                        pair -> vectors.loadQuarter(pair.ofLane(lane), lane / 2, R10.word(pair.low.offset())));
                batch.singles.forEach(word -> move(onStack(word, lane), R10.word(word.offset())));
            });
            for (Pair pair : batch.pairs) {
                vectors.interleaveLower(idle.getLast(), pair.even, pair.odd);
                vectors.store(slots.apply(pair.low), idle.getLast());
                vectors.interleaveUpper(idle.getLast(), pair.even, pair.odd);
                vectors.store(slots.apply(pair.high), idle.getLast());
            }
        }
    }

    /** Undoes {@link #load}. */
    void store(List<LaneProgram.Word> words) {
        for (Batch batch : batches(words)) {
            for (Pair pair : batch.pairs) {
                vectors.load(idle.getLast(), slots.apply(pair.low));
                vectors.interleaveLower(pair.even, idle.getLast(), slots.apply(pair.high));
                vectors.interleaveUpper(pair.odd, idle.getLast(), slots.apply(pair.high));
            }
            walk(words.getFirst().part(), lane -> {
                batch.pairs.forEach(
                        pair -> vectors.storeQuarter(R10.word(pair.low.offset()), pair.ofLane(lane), lane / 2));
                batch.singles.forEach(word -> move(R10.word(word.offset()), onStack(word, lane)));
            });
        }
    }

    /** As many words to a batch as the idle registers can hold, with one to spare. */
    private List<Batch> batches(List<LaneProgram.Word> words) {
        return words.stream()
                .sorted(Comparator.comparingInt(LaneProgram.Word::offset))
                .gather(Gatherers.windowFixed((idle.size() - 1) / 2 * 2))
                .map(this::pairUp)
                .toList();
    }

    private Batch pairUp(List<LaneProgram.Word> sorted) {
        List<Pair> pairs = new ArrayList<>();
        List<LaneProgram.Word> singles = new ArrayList<>();
        int i = 0;
        while (i < sorted.size()) {
            if (vectors.unit() == VectorUnit.AVX512
                    && i + 1 < sorted.size()
                    && sorted.get(i + 1).offset() == sorted.get(i).offset() + 1) {
                pairs.add(new Pair(sorted.get(i), sorted.get(i + 1), idle.get(i), idle.get(i + 1)));
                i += 2;
            } else {
                singles.add(sorted.get(i++));
            }
        }
        return new Batch(pairs, singles);
    }

    /** Points R10 at the row of each lane in turn. */
    private void walk(int part, IntConsumer atLane) {
        int lanes = vectors.unit().lanes();
        for (int row = 0; row < (part + 1) * lanes; row++) {
            vectors.code().emit(row == 0 ? Assembler.Op.LOAD : Assembler.Op.ADD, R10, row == 0 ? pointer : step);
            if (row >= part * lanes) {
                atLane.accept(row % lanes);
            }
        }
    }

    private Operand onStack(LaneProgram.Word word, int lane) {
        return new Operand.Memory(RSP, slots.apply(word).byteOffset() + lane * Long.BYTES);
    }

    private void move(Operand target, Operand source) {
        vectors.code().emit(Assembler.Op.LOAD, RAX, source);
        vectors.code().emit(Assembler.Op.STORE, RAX, target);
    }
}
