package io.fieldforge.internal.compiler.target.x86;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.fieldforge.internal.compiler.ir.lanes.LaneOp;
import io.fieldforge.internal.compiler.target.x86.Operand.Register;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class AssemblerTest {
    private final Assembler code = new Assembler();
    private final List<String> expected = new ArrayList<>();

    @Test
    void objdumpReadsBackEveryInstruction() throws IOException {
        Assembler.Label start = new Assembler.Label();
        code.bind(start);
        for (Register register : Register.values()) {
            for (Register other : Register.values()) {
                withOperand(register, other, name(other));
                withOperand(register, other.word(0), "[" + name(other) + "+0x0]");
                withOperand(register, other.word(-16), "[" + name(other) + "-0x80]");
                withOperand(register, other.word(16), "[" + name(other) + "+0x80]");
                expect(
                        () -> code.mulx(register, other, register),
                        "mulx %s,%s,%s",
                        name(register),
                        name(other),
                        name(register));
            }
            withOperand(register, new Operand.Labelled(start, 8), "[0x8]");
            withOperand(
                    register,
                    new Operand.Indexed(register, Register.RCX, 0x200),
                    "[%s+rcx*8+0x200]".formatted(name(register)));
            expect(() -> code.compareWithConstant(register, 0x1234), "cmp %s,0x1234", name(register));
            expect(() -> code.push(register), "push %s", name(register));
            expect(() -> code.pop(register), "pop %s", name(register));
            expect(() -> code.addConstant(register, 0x1234), "add %s,0x1234", name(register));
        }
        expect(() -> code.call(start), "call 0x0");
        expect(() -> code.jumpUnlessZero(start), "jne 0x0");
        expect(() -> code.jumpIfBelow(start), "jb 0x0");
        expect(() -> code.jumpUnlessBelow(start), "jae 0x0");
        expect(code::cpuid, "cpuid");
        expect(code::xgetbv, "xgetbv");
        expect(code::ret, "ret");

        assertEquals(expected, List.copyOf(Listing.of(code.toBytes()).values()));
    }

    @ParameterizedTest
    @EnumSource(VectorUnit.class)
    void objdumpReadsBackEveryVectorInstruction(VectorUnit unit) throws IOException {
        VectorAssembler vectors = new VectorAssembler(code, unit);
        boolean evex = unit == VectorUnit.AVX512;
        String kind = evex ? "zmm" : "ymm";
        String move = evex ? "vmovdqu64" : "vmovdqu";
        String bitwise = evex ? "q" : "";
        Map<LaneOp, String> binary = new HashMap<>(Map.of(
                LaneOp.ADD,
                "vpaddq",
                LaneOp.SUBTRACT,
                "vpsubq",
                LaneOp.AND,
                "vpand" + bitwise,
                LaneOp.OR,
                "vpor" + bitwise,
                LaneOp.XOR,
                "vpxor" + bitwise,
                LaneOp.MULTIPLY_LOWER_HALVES,
                "vpmuludq",
                LaneOp.ADD_HALVES,
                "vpaddd",
                LaneOp.SUBTRACT_HALVES,
                "vpsubd",
                LaneOp.MIN_HALVES,
                "vpminud",
                LaneOp.MULTIPLY_HALVES,
                "vpmulld"));
        binary.put(LaneOp.MULTIPLY_SIGNED_LOWER_HALVES, "vpmuldq");
        binary.putAll(
                evex
                        ? Map.of(LaneOp.ADD_LOW_PRODUCT, "vpmadd52luq", LaneOp.ADD_HIGH_PRODUCT, "vpmadd52huq")
                        : Map.of(LaneOp.GREATER, "vpcmpgtq"));
        Map<LaneOp, String> shifts =
                Map.of(LaneOp.SHIFT_LEFT, "vpsllq", LaneOp.SHIFT_RIGHT, "vpsrlq", LaneOp.SHIFT_HALVES_RIGHT, "vpsrld");
        for (int i = 0; i < unit.registers(); i++) {
            Operand.Vector a = new Operand.Vector(i);
            Operand.Vector b = new Operand.Vector((5 * i + 3) % unit.registers());
            Operand.Vector c = new Operand.Vector((11 * i + 9) % unit.registers());
            String two = kind + i + "," + kind + b.number();
            binary.forEach(
                    (op, name) -> expect(() -> vectors.apply(op, a, b, c), "%s %s,%s%s", name, two, kind, c.number()));
            shifts.forEach((op, name) -> expect(() -> vectors.apply(op, a, b, 52), "%s %s,0x34", name, two));
            expect(() -> vectors.apply(LaneOp.SWAP_HALVES, a, b, 0), "vpshufd %s,0xb1", two);
            expect(() -> vectors.permuteHalves(a, b, c), "vpermd %s,%s%s", two, kind, c.number());
            for (int offset : new int[] {0, 8, 64, 128, 127 * 64, 128 * 64}) {
                Operand.Memory memory = new Operand.Memory(Register.values()[i % 16], offset);
                String address = "[%s+0x%x]".formatted(name(memory.base()), offset);
                expect(() -> vectors.load(a, memory), "%s %s%s,%s", move, kind, i, address);
                expect(() -> vectors.store(memory, a), "%s %s,%s%s", move, address, kind, i);
                expect(() -> vectors.broadcast(a, memory), "vpbroadcastq %s%s,%s", kind, i, address);
                expect(() -> vectors.apply(LaneOp.ADD, a, b, memory), "vpaddq %s,%s", two, address);
                expect(() -> vectors.interleaveLower(a, b, memory), "vpunpcklqdq %s,%s", two, address);
                expect(() -> vectors.interleaveUpper(a, b, memory), "vpunpckhqdq %s,%s", two, address);
                expect(() -> vectors.interleaveHalves(a, b, a, 0), "vpunpckldq %s,%s%s", two, kind, i);
                expect(() -> vectors.interleaveHalves(a, b, a, 1), "vpunpckhdq %s,%s%s", two, kind, i);
                if (evex) {
                    expect(() -> vectors.everyOtherQuarter(a, b, a, 0), "vshufi64x2 %s,zmm%s,0x88", two, i);
                    expect(() -> vectors.everyOtherQuarter(a, b, a, 1), "vshufi64x2 %s,zmm%s,0xdd", two, i);
                    expect(() -> vectors.loadQuarter(a, 0, memory), "vbroadcasti32x4 zmm%s,%s", i, address);
                    expect(
                            () -> vectors.loadQuarter(a, 3, memory),
                            "vinserti32x4 zmm%1$s,zmm%1$s,%2$s,0x3",
                            i,
                            address);
                    expect(() -> vectors.storeQuarter(memory, a, 2), "vextracti32x4 %s,zmm%s,0x2", address, i);
                } else {
                    expect(() -> vectors.joinQuarters(a, b, a, 0), "vperm2i128 %s,ymm%s,0x20", two, i);
                    expect(() -> vectors.joinQuarters(a, b, a, 1), "vperm2i128 %s,ymm%s,0x31", two, i);
                }
            }
        }
        expect(vectors::zeroUpper, "vzeroupper");
        assertEquals(expected, List.copyOf(Listing.of(code.toBytes()).values()));
    }

    private void withOperand(Register register, Operand operand, String text) {
        for (Assembler.Op op : Assembler.Op.values()) {
            if ((op != Assembler.Op.LEA && op != Assembler.Op.LOAD_16_BITS) || !(operand instanceof Register)) {
                boolean swapped = op == Assembler.Op.STORE;
                String mnemonic = switch (op) {
                    case LOAD, STORE -> "mov";
                    case LOAD_16_BITS -> "movzx";
                    default -> name(op);
                };
                expect(
                        () -> code.emit(op, register, operand),
                        swapped ? "%1$s %3$s,%2$s" : "%s %s,%s",
                        mnemonic,
                        name(register),
                        text);
            }
        }
        expect(() -> code.mulx(register, Register.R9, operand), "mulx %s,r9,%s", name(register), text);
        expect(() -> code.decrement(operand), "dec %s", text);
    }

    private void expect(Runnable emit, String form, Object... parts) {
        emit.run();
        expected.add(form.formatted(parts));
    }

    private static String name(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }
}
