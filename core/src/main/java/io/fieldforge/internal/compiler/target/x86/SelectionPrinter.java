package io.fieldforge.internal.compiler.target.x86;

import static io.fieldforge.internal.compiler.target.x86.Operand.Register.R10;
import static io.fieldforge.internal.compiler.target.x86.Operand.Register.R8;
import static io.fieldforge.internal.compiler.target.x86.Operand.Register.R9;
import static io.fieldforge.internal.compiler.target.x86.Operand.Register.RAX;
import static io.fieldforge.internal.compiler.target.x86.Operand.Register.RCX;
import static io.fieldforge.internal.compiler.target.x86.Operand.Register.RDI;
import static io.fieldforge.internal.compiler.target.x86.Operand.Register.RDX;
import static io.fieldforge.internal.compiler.target.x86.Operand.Register.RSI;

import io.fieldforge.internal.compiler.ir.lanes.LaneOp;
import io.fieldforge.internal.compiler.target.Selection;

/**
 * Prints the loop of a {@link Selection} in AVX2. The function takes the target, the source, a header, the picks of a period, and the number of
 * periods. The header has the number of picks, and the bytes that each period moves the target and the source.
 */
final class SelectionPrinter {
    private static final int REGISTER_WORDS = Selection.LANES / 2;

    private SelectionPrinter() {}

    static byte[] function() {
        Assembler code = new Assembler();
        VectorAssembler vectors = new VectorAssembler(code, VectorUnit.AVX2);
        Operand.Vector picked = new Operand.Vector(0);
        Operand.Vector result = new Operand.Vector(1);
        Assembler.Label period = new Assembler.Label();
        Assembler.Label pick = new Assembler.Label();

        code.bind(period);
        code.emit(Assembler.Op.LOAD, R9, RDX.word(0));
        code.emit(Assembler.Op.LOAD, R10, RCX);
        code.bind(pick);
        code.emit(Assembler.Op.LOAD, RAX, R10.word(1));
        code.emit(Assembler.Op.ADD, RAX, RSI);
        vectors.load(picked, R10.word(2));
        vectors.permuteHalves(picked, picked, RAX.word(0));
        vectors.apply(LaneOp.AND, picked, picked, R10.word(2 + REGISTER_WORDS));
        vectors.apply(LaneOp.AND, result, result, R10.word(2 + 2 * REGISTER_WORDS));
        vectors.apply(LaneOp.OR, result, result, picked);
        code.emit(Assembler.Op.LOAD, RAX, R10.word(0));
        code.emit(Assembler.Op.ADD, RAX, RDI);
        vectors.store(RAX.word(0), result);
        code.addConstant(R10, Selection.PICK_WORDS * Long.BYTES);
        code.decrement(R9);
        code.jumpUnlessZero(pick);

        code.emit(Assembler.Op.ADD, RDI, RDX.word(1));
        code.emit(Assembler.Op.ADD, RSI, RDX.word(2));
        code.decrement(R8);
        code.jumpUnlessZero(period);
        vectors.zeroUpper();
        code.ret();
        return code.toBytes();
    }
}
