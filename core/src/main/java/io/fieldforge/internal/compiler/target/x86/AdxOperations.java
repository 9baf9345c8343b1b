package io.fieldforge.internal.compiler.target.x86;

import static io.fieldforge.internal.compiler.target.x86.Operand.Register.R10;
import static io.fieldforge.internal.compiler.target.x86.Operand.Register.R11;
import static io.fieldforge.internal.compiler.target.x86.Operand.Register.R12;
import static io.fieldforge.internal.compiler.target.x86.Operand.Register.R13;
import static io.fieldforge.internal.compiler.target.x86.Operand.Register.R14;
import static io.fieldforge.internal.compiler.target.x86.Operand.Register.R15;
import static io.fieldforge.internal.compiler.target.x86.Operand.Register.R8;
import static io.fieldforge.internal.compiler.target.x86.Operand.Register.R9;
import static io.fieldforge.internal.compiler.target.x86.Operand.Register.RAX;
import static io.fieldforge.internal.compiler.target.x86.Operand.Register.RBP;
import static io.fieldforge.internal.compiler.target.x86.Operand.Register.RBX;
import static io.fieldforge.internal.compiler.target.x86.Operand.Register.RCX;
import static io.fieldforge.internal.compiler.target.x86.Operand.Register.RDI;
import static io.fieldforge.internal.compiler.target.x86.Operand.Register.RDX;
import static io.fieldforge.internal.compiler.target.x86.Operand.Register.RSI;
import static io.fieldforge.internal.compiler.target.x86.Operand.Register.RSP;

import io.fieldforge.internal.compiler.ir.formula.Node;
import io.fieldforge.internal.compiler.ir.limb.Radix;
import io.fieldforge.internal.compiler.target.x86.Assembler.Op;
import io.fieldforge.internal.compiler.target.x86.Operand.Register;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.ObjIntConsumer;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Prints the operations of one field as subroutines, on numbers in memory. Each takes the address of its result in {@link #TARGET} and
 * those of its operands in {@link #SOURCES}, and may change every other register. The result may be an operand.
 *
 * <p>Products are Montgomery's, a word of the second factor at a time. MULX leaves the flags alone, so the low and the high halves of a
 * row's products are added in two carry chains at once.
 */
final class AdxOperations {
    static final Register TARGET = RDI;
    static final List<Register> SOURCES = List.of(RSI, RCX, R14, R15);

    static final Register COUNTER = RDX;

    private static final Register LOW = RAX;
    private static final Register HIGH = RBX;

    /** The registers for a running total. The last two are free only if there are just two operands. */
    private static final List<Register> TOTAL = List.of(RBP, R8, R9, R10, R11, R12, R13, R14, R15);

    private final Assembler code;
    private final Radix radix;
    private final int words;

    /** The words of p, then −1/p, then those of zero. */
    private final Assembler.Label constants = new Assembler.Label();

    AdxOperations(Assembler code, Radix radix) {
        this.code = code;
        this.radix = radix;
        this.words = radix.limbs();
    }

    /** One-word fields are quicker inlined in bytecode, and a wide one's total does not fit in the registers. */
    static boolean serves(Radix radix) {
        return radix.limbs() > 1 && totalWords(radix) <= TOTAL.size();
    }

    /** A total of two products stays under 3p. */
    static boolean fusesProducts(Radix radix) {
        return radix.holds(3) && totalWords(radix) <= TOTAL.size() - 2;
    }

    /** Whether the operation leaves the registers of its addresses as they are, and {@link #COUNTER} too. */
    static boolean keepsAddresses(Node.@Nullable Op op) {
        return op == Node.Op.ADD || op == Node.Op.SUBTRACT;
    }

    /** Prints one operation, or a copy for null. */
    void print(Node.@Nullable Op op) {
        switch (op) {
            case null -> {
                load(SOURCES.getFirst());
                store(TOTAL);
            }
            case ADD -> add();
            case SUBTRACT -> subtract();
            case MULTIPLY -> sumOfProducts(SOURCES.subList(0, 2));
            case SQUARE -> square(SOURCES.getFirst());
            case SUM_OF_PRODUCTS -> sumOfProducts(SOURCES);
            case NEGATE -> throw new IllegalArgumentException("a schedule has no negation");
        }
    }

    void printConstants() {
        code.data(
                constants,
                LongStream.concat(
                                LongStream.of(radix.split(radix.modulus())),
                                LongStream.concat(
                                        LongStream.of(radix.negatedInverse()), LongStream.of(new long[words])))
                        .toArray());
    }

    private void add() {
        load(SOURCES.getFirst());
        code.emit(Op.XOR, TOTAL.get(words), TOTAL.get(words));
        chain(Op.ADD, Op.ADC, TOTAL, SOURCES.get(1)::word);
        if (!radix.holds(2)) {
            code.emit(Op.ADC, TOTAL.get(words), zero());
        }
        storeReduced(TOTAL);
    }

    private void subtract() {
        load(SOURCES.getFirst());
        chain(Op.SUB, Op.SBB, TOTAL, SOURCES.get(1)::word);
        // The borrow chooses between adding p and adding zero.
        code.emit(Op.LEA, LOW, zero());
        code.emit(Op.LEA, HIGH, constant(0));
        code.emit(Op.CMOVB, LOW, HIGH);
        chain(Op.ADD, Op.ADC, TOTAL, LOW::word);
        store(TOTAL);
    }

    private void sumOfProducts(List<Register> factors) {
        reduceRows((total, i) -> {
            for (int k = 0; k < factors.size(); k += 2) {
                code.emit(Op.LOAD, RDX, factors.get(k + 1).word(i));
                addRow(total, 0, factors.get(k)::word);
            }
        });
    }

    /** Row i is word i times itself and times twice the words above it, so each cross product comes once. The total stays under 3p. */
    private void square(Register a) {
        if (!radix.holds(3)) {
            sumOfProducts(List.of(a, a));
            return;
        }
        // A subroutine that calls no other may use the sixteen words under the stack pointer.
        IntFunction<Operand> wordOfDouble = j -> RSP.word(j - words);
        IntFunction<Operand> doubleOfWord = j -> RSP.word(j - 2 * words);
        for (int j = 1; j < words; j++) {
            code.emit(Op.LOAD, LOW, a.word(j));
            code.emit(Op.ADD, LOW, LOW);
            code.emit(Op.STORE, LOW, doubleOfWord.apply(j));
        }
        load(a);
        chain(Op.ADD, Op.ADC, TOTAL, TOTAL::get);
        chain(Op.STORE, Op.STORE, TOTAL, wordOfDouble);
        reduceRows((total, i) -> {
            code.emit(Op.LOAD, RDX, a.word(i));
            addRow(total, i, j -> j == i ? RDX : (j == i + 1 ? doubleOfWord : wordOfDouble).apply(j));
        });
    }

    /** For each word, has {@code row} add to the total, and then divides that by 2^64 modulo p. It stores what is left. */
    private void reduceRows(ObjIntConsumer<List<Register>> row) {
        List<Register> total = new ArrayList<>(TOTAL.subList(0, totalWords(radix)));
        total.forEach(word -> code.emit(Op.XOR, word, word));
        for (int i = 0; i < words; i++) {
            row.accept(total, i);
            code.emit(Op.LOAD, RDX, total.getFirst());
            code.emit(Op.IMUL, RDX, constant(words));
            addRow(total, 0, this::constant);
            // The lowest word is zero now. Making it the highest is the division.
            Collections.rotate(total, -1);
        }
        if (!radix.holds(4)) {
            storeReduced(total);
            return;
        }
        // With two spare bits, at most one product in sixteen reaches p, and the top word nearly always shows it.
        Assembler.Label isReduced = new Assembler.Label();
        code.emit(Op.CMP, total.get(words - 1), constant(words - 1));
        code.jumpIfBelow(isReduced);
        storeReduced(total);
        code.bind(isReduced);
        store(total);
    }

    /** Adds RDX times a number, whose words before the first are zero, to the total. */
    private void addRow(List<Register> total, int firstWord, IntFunction<Operand> number) {
        // This clears both carries.
        code.emit(Op.XOR, LOW, LOW);
        for (int j = firstWord; j < words; j++) {
            code.mulx(HIGH, LOW, number.apply(j));
            code.emit(Op.ADOX, total.get(j), LOW);
            code.emit(Op.ADCX, total.get(j + 1), HIGH);
        }
        code.emit(Op.ADOX, total.get(words), zero());
        if (!radix.holds(2)) {
            code.emit(Op.ADCX, total.getLast(), zero());
            code.emit(Op.ADOX, total.getLast(), zero());
        }
    }

    /** Stores a number under 2p, less p if that leaves it positive. Meanwhile it waits in spare registers, or else in the target. Without a spare bit, it has one more word. */
    private void storeReduced(List<Register> number) {
        List<Register> spare = new ArrayList<>(List.of(Register.values()));
        spare.removeAll(List.of(RSP, TARGET, COUNTER, SOURCES.get(0), SOURCES.get(1)));
        spare.removeAll(number.subList(0, words + 1));
        IntFunction<Operand> copy = spare.size() >= words ? spare::get : TARGET::word;
        chain(Op.STORE, Op.STORE, number, copy);
        chain(Op.SUB, Op.SBB, number, this::constant);
        if (!radix.holds(2)) {
            code.emit(Op.SBB, number.get(words), zero());
        }
        chain(Op.CMOVB, Op.CMOVB, number, copy);
        store(number);
    }

    private void load(Register source) {
        chain(Op.LOAD, Op.LOAD, TOTAL, source::word);
    }

    private void store(List<Register> number) {
        chain(Op.STORE, Op.STORE, number, TARGET::word);
    }

    private void chain(Op first, Op rest, List<Register> number, IntFunction<Operand> other) {
        for (int j = 0; j < words; j++) {
            code.emit(j == 0 ? first : rest, number.get(j), other.apply(j));
        }
    }

    private Operand constant(int index) {
        return new Operand.Labelled(constants, index * Long.BYTES);
    }

    private Operand zero() {
        return constant(words + 1);
    }

    /** A total stays under 2p·2^64. */
    private static int totalWords(Radix radix) {
        return radix.limbs() + (radix.holds(2) ? 1 : 2);
    }
}
