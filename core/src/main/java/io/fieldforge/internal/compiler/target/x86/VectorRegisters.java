package io.fieldforge.internal.compiler.target.x86;

import static io.fieldforge.internal.compiler.target.x86.Operand.Register.RSP;

import io.fieldforge.internal.compiler.ir.lanes.LaneProgram;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the values of straight-line code in vector registers. When none is free, the value whose next use is furthest off gives way,
 * and goes to a slot of the stack unless it has a home in memory already.
 */
final class VectorRegisters {
    private static final int NONE = -1;

    private final VectorAssembler vectors;

    /** For each value, the positions in the code that still have to read it. */
    private final List<Queue<Integer>> uses;

    private final @Nullable Operand[] homes;
    private final int[] holders;
    private final int[] registerOf;

    /** Values that the loop needs in every turn. They keep their homes. */
    private final BitSet lasting = new BitSet();

    private final BitSet pinned = new BitSet();

    /** The registers that the instruction at hand reads. */
    private final BitSet locked = new BitSet();

    private final Deque<Operand> freeSlots = new ArrayDeque<>();
    private int slots;

    /** For steps that are printed in this order. */
    VectorRegisters(VectorAssembler vectors, List<LaneProgram.Step> steps, int[] order) {
        this.vectors = vectors;
        uses = Stream.<Queue<Integer>>generate(ArrayDeque::new)
                .limit(steps.size())
                .toList();
        for (int position = 0; position < order.length; position++) {
            for (int operand : steps.get(order[position]).operands()) {
                uses.get(operand).add(position);
            }
        }
        homes = new Operand[steps.size()];
        holders = new int[vectors.unit().registers()];
        registerOf = new int[steps.size()];
        Arrays.fill(holders, NONE);
        Arrays.fill(registerOf, NONE);
    }

    /** The bytes of the stack that the slots take. */
    int stackBytes() {
        return slots * vectors.unit().bytes();
    }

    /** A slot that no value has had. */
    Operand.Memory newSlot() {
        return RSP.word(slots++ * vectors.unit().lanes());
    }

    /** Notes a value that is always in memory. */
    void place(int value, Operand home) {
        homes[value] = home;
        lasting.set(value);
    }

    boolean isInRegister(int value) {
        return registerOf[value] != NONE;
    }

    /** Where the instruction at hand can read a value. */
    Operand anywhere(int value) {
        return isInRegister(value) ? inRegister(value) : Objects.requireNonNull(homes[value]);
    }

    /** A register in which the instruction at hand can read a value. */
    Operand.Vector inRegister(int value) {
        if (!isInRegister(value)) {
            vectors.load(assign(value), Objects.requireNonNull(homes[value]));
        }
        locked.set(registerOf[value]);
        return new Operand.Vector(registerOf[value]);
    }

    /** A register for a new value, which may be that of an operand that has been used up. */
    Operand.Vector assign(int value) {
        int best = NONE;
        for (int register = 0; register < holders.length; register++) {
            if (!locked.get(register) && !pinned.get(register) && (best == NONE || nextUse(register) > nextUse(best))) {
                best = register;
            }
        }
        evict(best);
        return hold(best, value);
    }

    /** A register for a new value that starts as {@code first}, which is copied unless this is its last use. */
    Operand.Vector assignStartingAs(int value, int first) {
        if (isInRegister(first) && uses.get(first).size() == 1 && !pinned.get(registerOf[first])) {
            return hold(registerOf[first], value);
        }
        Operand source = anywhere(first);
        Operand.Vector target = assign(value);
        vectors.load(target, source);
        return target;
    }

    /** Notes that the instruction at hand has read these, and frees the registers of those that nothing else will read. */
    void useUp(List<Integer> operands) {
        for (int value : operands) {
            uses.get(value).remove();
            if (uses.get(value).isEmpty() && isInRegister(value) && !pinned.get(registerOf[value])) {
                locked.clear(registerOf[value]);
                evict(registerOf[value]);
            }
        }
    }

    /** Ends an instruction. Only now may the slots of its operands serve again. */
    void finish(List<Integer> operands) {
        locked.clear();
        for (int value : operands) {
            Operand home = homes[value];
            if (uses.get(value).isEmpty() && home != null && !lasting.get(value)) {
                freeSlots.push(home);
                homes[value] = null;
            }
        }
    }

    /** Gives each value so far a home for all turns of the loop that follows, and keeps the most used in registers. */
    void enterLoop(int registersToPin) {
        IntStream.range(0, holders.length).forEach(this::evict);
        IntStream.range(0, homes.length).filter(value -> homes[value] != null).forEach(lasting::set);
        lasting.stream()
                .boxed()
                .filter(value -> !uses.get(value).isEmpty())
                .sorted(Comparator.comparingInt(value -> -uses.get(value).size()))
                .limit(registersToPin)
                .forEach(value -> pinned.set(inRegister(value).number()));
        locked.clear();
    }

    /** The registers that hold nothing between two turns of the loop. */
    List<Operand.Vector> unpinned() {
        return IntStream.range(0, holders.length)
                .filter(register -> !pinned.get(register))
                .mapToObj(Operand.Vector::new)
                .toList();
    }

    private Operand.Vector hold(int register, int value) {
        if (holders[register] != NONE) {
            registerOf[holders[register]] = NONE;
        }
        holders[register] = value;
        registerOf[value] = register;
        return new Operand.Vector(register);
    }

    private void evict(int register) {
        int value = holders[register];
        if (value == NONE) {
            return;
        }
        if (homes[value] == null && !uses.get(value).isEmpty()) {
            Operand slot = freeSlots.isEmpty() ? newSlot() : freeSlots.pop();
            vectors.store(slot, new Operand.Vector(register));
            homes[value] = slot;
        }
        holders[register] = NONE;
        registerOf[value] = NONE;
    }

    private int nextUse(int register) {
        Integer next =
                holders[register] == NONE ? null : uses.get(holders[register]).peek();
        return next == null ? Integer.MAX_VALUE : next;
    }
}
