package io.fieldforge.internal.compiler.target.x86;

import static io.fieldforge.internal.compiler.target.x86.Operand.Register.R8;
import static io.fieldforge.internal.compiler.target.x86.Operand.Register.RAX;
import static io.fieldforge.internal.compiler.target.x86.Operand.Register.RBP;
import static io.fieldforge.internal.compiler.target.x86.Operand.Register.RCX;
import static io.fieldforge.internal.compiler.target.x86.Operand.Register.RDI;
import static io.fieldforge.internal.compiler.target.x86.Operand.Register.RDX;
import static io.fieldforge.internal.compiler.target.x86.Operand.Register.RSI;
import static io.fieldforge.internal.compiler.target.x86.Operand.Register.RSP;

import io.fieldforge.internal.compiler.ir.dataflow.Dataflow;
import io.fieldforge.internal.compiler.ir.dataflow.LazyReduction;
import io.fieldforge.internal.compiler.ir.lanes.LaneOp;
import io.fieldforge.internal.compiler.ir.limb.Radix;
import io.fieldforge.internal.compiler.target.x86.Assembler.Op;
import io.fieldforge.internal.compiler.target.x86.Operand.Register;
import io.fieldforge.internal.compiler.target.x86.Operand.Vector;
import java.math.BigInteger;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * Prints the interpreter of an {@link IfmaMachine}. A sum is one addition of vectors, so its limbs may be large or negative. A product adds a
 * multiple of p to each operand, and carries. It then adds up all columns, and reduces them by Montgomery's method. With one row, the slots of
 * eight products are transposed on their way in and out.
 */
final class IfmaLoop {
    private static final int LANES = IfmaMachine.LANES;
    private static final int LIMB_BITS = IfmaMachine.LIMB_BITS;
    private static final int VECTOR_BYTES = LANES * Long.BYTES;

    private final Assembler code = new Assembler();
    private final VectorAssembler vectors = new VectorAssembler(code, VectorUnit.AVX512);
    private final Assembler.Label constants = new Assembler.Label();
    private final Assembler.Label turn = new Assembler.Label();
    private final Deque<Vector> free = new ArrayDeque<>();
    private final Radix limbs;
    private final int count;
    private final int rows;

    IfmaLoop(Radix limbs, int rows) {
        this.limbs = limbs;
        this.rows = rows;
        count = limbs.limbs();
    }

    byte[] function() {
        code.push(RBP);
        code.emit(Op.LOAD, RBP, RSP);
        code.emit(Op.XOR, RAX, RAX);
        code.addConstant(RAX, -VECTOR_BYTES);
        code.emit(Op.AND, RSP, RAX);
        code.addConstant(RSP, -count * VECTOR_BYTES);
        code.emit(Op.LEA, R8, RSI.word(0));
        code.emit(Op.ADD, R8, RDX);
        code.bind(turn);
        code.emit(Op.LOAD_16_BITS, RAX, RSI.word(0));
        Assembler.Label products = new Assembler.Label();
        code.compareWithConstant(RAX, IfmaMachine.FIRST_PRODUCT_CODE);
        code.jumpUnlessBelow(products);
        sumOrDifference();
        code.bind(products);
        for (Dataflow.Op op : List.of(Dataflow.Op.SUM_OF_PRODUCTS, Dataflow.Op.MULTIPLY, Dataflow.Op.SQUARE)) {
            Assembler.Label other = new Assembler.Label();
            code.compareWithConstant(RAX, IfmaMachine.code(op));
            code.jumpUnlessZero(other);
            product(op);
            code.bind(other);
        }
        leave();
        BigInteger offset = limbs.modulus().multiply(BigInteger.valueOf(2L * LazyReduction.MAX_TERMS));
        code.data(
                constants,
                Stream.of(limbs.split(limbs.modulus()), limbs.split(offset), new long[] {
                            limbs.negatedInverse(), limbs.mask()
                        })
                        .flatMapToLong(LongStream::of)
                        .flatMap(word -> LongStream.generate(() -> word).limit(LANES))
                        .toArray());
        return code.toBytes();
    }

    /** With a mask of ones, (b xor mask) − mask is −b. So the two kinds need no branch between them. */
    private void sumOrDifference() {
        Vector mask = new Vector(0);
        Vector sum = new Vector(1);
        vectors.load(mask, new Operand.Indexed(RDI, RAX, 0));
        List<Register> slots = List.of(RAX, RCX, RDX);
        IntStream.range(0, slots.size())
                .forEach(i ->
                        code.emit(Op.LOAD_16_BITS, slots.get(i), new Operand.Memory(RSI, (1 + i) * Character.BYTES)));
        for (int i = 0; i < (rows == 1 ? 1 : count); i++) {
            vectors.apply(LaneOp.XOR, sum, mask, new Operand.Indexed(RDI, RDX, i * VECTOR_BYTES));
            vectors.apply(LaneOp.SUBTRACT, sum, sum, mask);
            vectors.apply(LaneOp.ADD, sum, sum, new Operand.Indexed(RDI, RCX, i * VECTOR_BYTES));
            vectors.store(new Operand.Indexed(RDI, RAX, i * VECTOR_BYTES), sum);
        }
        advance(1 + slots.size());
    }

    private void product(Dataflow.Op op) {
        free.clear();
        IntStream.range(0, VectorUnit.AVX512.registers()).mapToObj(Vector::new).forEach(free::add);
        List<Vector> columns = Stream.generate(this::zero).limit(2L * count).toList();
        if (op == Dataflow.Op.SQUARE) {
            addSquare(columns, operand(1));
        }
        for (int first = 1; first < IfmaMachine.operands(op); first += 2) {
            addProduct(columns, first);
        }
        IntStream.range(0, count).forEach(column -> clear(columns, column));
        List<Vector> result = new ArrayList<>(columns.subList(count, 2 * count));
        carry(result);
        result.subList(0, count - 1).forEach(limb -> vectors.apply(LaneOp.AND, limb, limb, constant(2 * count + 1)));
        if (rows == 1) {
            result.addAll(columns.subList(0, count));
            Stream.generate(free::pop).limit(LANES).forEach(result::add);
            transpose(result);
        }
        forEachVector(0, (i, memory) -> vectors.store(memory, result.get(i)));
        advance(1 + (1 + IfmaMachine.operands(op)) * LANES / rows);
    }

    /** The second factor waits on the stack. */
    private void addProduct(List<Vector> columns, int first) {
        List<Vector> second = operand(first + 1);
        IntStream.range(0, count).forEach(i -> vectors.store(RSP.word(i * LANES), second.get(i)));
        free.addAll(second);
        List<Vector> number = operand(first);
        Vector factor = free.pop();
        for (int row = 0; row < count; row++) {
            vectors.load(factor, RSP.word(row * LANES));
            addRow(columns, row, factor, number::get, 0);
        }
        free.add(factor);
        free.addAll(number);
    }

    /** Each product of two different limbs is made once, and doubled. */
    private void addSquare(List<Vector> columns, List<Vector> number) {
        IntStream.range(0, count).forEach(row -> addRow(columns, row, number.get(row), number::get, row + 1));
        for (int i = 0; i < 2 * count; i++) {
            vectors.apply(LaneOp.ADD, columns.get(i), columns.get(i), columns.get(i));
            vectors.apply(
                    i % 2 == 0 ? LaneOp.ADD_LOW_PRODUCT : LaneOp.ADD_HIGH_PRODUCT,
                    columns.get(i),
                    number.get(i / 2),
                    number.get(i / 2));
        }
        free.addAll(number);
    }

    private void addRow(List<Vector> columns, int row, Vector factor, IntFunction<Operand> number, int firstLimb) {
        for (int i = firstLimb; i < count; i++) {
            vectors.apply(LaneOp.ADD_LOW_PRODUCT, columns.get(row + i), factor, number.apply(i));
            vectors.apply(LaneOp.ADD_HIGH_PRODUCT, columns.get(row + i + 1), factor, number.apply(i));
        }
    }

    /** Adds the multiple of p that leaves only a carry in this column, and passes that on. */
    private void clear(List<Vector> columns, int column) {
        Vector quotient = zero();
        vectors.apply(LaneOp.ADD_LOW_PRODUCT, quotient, columns.get(column), constant(2 * count));
        addRow(columns, column, quotient, this::constant, 0);
        carry(columns.subList(column, column + 2));
        free.add(quotient);
    }

    /** A positive number with the operand's residue. A product ignores what its limbs still have above their 52 bits. */
    private List<Vector> operand(int place) {
        List<Vector> number = new ArrayList<>(
                Stream.generate(free::pop).limit(rows == 1 ? LANES : count).toList());
        forEachVector(place, (i, memory) -> vectors.load(number.get(i), memory));
        if (rows == 1) {
            transpose(number);
        }
        while (number.size() > count) {
            free.add(number.removeLast());
        }
        IntStream.range(0, count)
                .forEach(i -> vectors.apply(LaneOp.ADD, number.get(i), number.get(i), constant(count + i)));
        carry(number);
        return number;
    }

    private void carry(List<Vector> number) {
        Vector carry = free.getFirst();
        for (int i = 1; i < number.size(); i++) {
            vectors.apply(LaneOp.SHIFT_RIGHT_SIGNED, carry, number.get(i - 1), LIMB_BITS);
            vectors.apply(LaneOp.ADD, number.get(i), number.get(i), carry);
        }
    }

    /** Transposes the first eight vectors. Each stage exchanges one bit of a word's lane with one of its vector. */
    private void transpose(List<Vector> square) {
        for (int distance = 1; distance < LANES; distance *= 2) {
            for (int low = 0; low < LANES; low++) {
                if ((low & distance) == 0) {
                    Vector spare = free.pop();
                    Vector left = square.set(low, spare);
                    Vector right = square.get(low + distance);
                    if (distance == 1) {
                        vectors.interleaveLower(spare, left, right);
                        vectors.interleaveUpper(right, left, right);
                    } else {
                        vectors.everyOtherQuarter(spare, left, right, 0);
                        vectors.everyOtherQuarter(right, left, right, 1);
                    }
                    free.push(left);
                }
            }
        }
    }

    /** The vectors of the result, at place 0, or of an operand: the limbs of one slot, or the slots of eight lanes. */
    private void forEachVector(int place, BiConsumer<Integer, Operand> move) {
        for (int i = 0; i < (rows == 1 ? LANES : count); i++) {
            if (rows == 1 || i == 0) {
                code.emit(
                        Op.LOAD_16_BITS,
                        RAX,
                        new Operand.Memory(RSI, (1 + place * LANES / rows + i) * Character.BYTES));
            }
            move.accept(i, new Operand.Indexed(RDI, RAX, rows == 1 ? 0 : i * VECTOR_BYTES));
        }
    }

    private void advance(int numbers) {
        code.addConstant(RSI, numbers * Character.BYTES);
        code.emit(Op.CMP, RSI, R8);
        code.jumpIfBelow(turn);
        leave();
    }

    private void leave() {
        vectors.zeroUpper();
        code.emit(Op.LOAD, RSP, RBP);
        code.pop(RBP);
        code.ret();
    }

    private Vector zero() {
        Vector zero = free.pop();
        vectors.apply(LaneOp.XOR, zero, zero, zero);
        return zero;
    }

    /** The limbs of p, those of the multiple that makes operands positive, −1/p, and the mask of a limb. */
    private Operand constant(int index) {
        return new Operand.Labelled(constants, index * VECTOR_BYTES);
    }
}
