package io.fieldforge.internal.compiler.target.kernel;

import io.fieldforge.internal.compiler.ir.limb.LimbProgram;
import io.fieldforge.internal.compiler.ir.limb.Step;
import io.fieldforge.internal.compiler.ir.limb.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Prints a limb program as one block of inline PTX. One block, as the compiler may put anything between two of them,
 * and does not know about the carry flag.
 */
final class PtxPrinter {
    private final LimbProgram program;
    private final int bits;
    private final List<String> lines = new ArrayList<>();

    private PtxPrinter(LimbProgram program) {
        this.program = program;
        this.bits = program.wordBits();
    }

    /** Statements that compute r from a, b, and so on. */
    static String body(LimbProgram program) {
        return new PtxPrinter(program).print();
    }

    private String print() {
        lines.add("{ .reg .u" + bits + " t<" + program.temporaries() + ">; .reg .pred chosen;");
        program.steps().forEach(step -> lines.add(instructions(step)));
        for (int limb = 0; limb < program.limbs(); limb++) {
            lines.add(
                    "mov.u" + bits + " %" + limb + ", " + name(program.result().get(limb)) + ";");
        }
        lines.add("}");
        String inputs = IntStream.range(0, program.operands())
                .mapToObj(operand -> constraints("", FieldSource.operandName(operand)))
                .collect(Collectors.joining(",\n        "));
        return lines.stream().collect(Collectors.joining("\\n\"\n      \"", "  asm(\"", "\"\n")) + "      : "
                + constraints("=", 'r') + "\n      : " + inputs + ");\n";
    }

    private String constraints(String mode, char variable) {
        return IntStream.range(0, program.limbs())
                .mapToObj(limb -> "\"" + mode + (bits == 32 ? "r" : "l") + "\"(" + variable + ".val[" + limb + "])")
                .collect(Collectors.joining(", "));
    }

    private String instructions(Step step) {
        Value result = step.outputs().getFirst();
        Value a = step.input(0);
        Value b = step.input(1);
        String in = step.carryIn() ? "c" : "";
        String out = step.carryOut() ? ".cc" : "";
        return switch (step.op()) {
            case ADD -> instruction("add" + in + out + ".u", result, a, b);
            case SUBTRACT -> instruction("sub" + in + out + ".u", result, a, b);
            case MULTIPLY_ADD -> wideProduct(step, in, out);
            case MULTIPLY_LOW -> instruction("mul.lo.u", result, a, b);
            case MULTIPLY_HIGH -> instruction("mul.hi.u", result, a, b);
            case AND -> instruction("and.b", result, a, b);
            case OR -> instruction("or.b", result, a, b);
            case XOR -> instruction("xor.b", result, a, b);
            case SHIFT_LEFT -> instruction("shl.b", result, a, b);
            case SHIFT_RIGHT -> instruction("shr.u", result, a, b);
            case SHIFT_RIGHT_SIGNED -> instruction("shr.s", result, a, b);
            case ASSERT_AT_LEAST -> instruction("mov.u", result, a);
            case MINIMUM -> instruction("min.u", result, a, b);
            case SELECT ->
                "setp.ne.u%s chosen, %s, 0; selp.u%s %s, %s, %s, chosen;"
                        .formatted(bits, name(a), bits, name(result), name(b), name(step.input(2)));
        };
    }

    /** The assembler fuses each such pair into one wide multiply-add. */
    private String wideProduct(Step step, String in, String out) {
        Value low = step.outputs().get(0);
        Value high = step.outputs().get(1);
        Value a = step.input(0);
        Value b = step.input(1);
        if (!step.carryIn()
                && !step.carryOut()
                && step.input(2).equals(Value.ZERO)
                && step.input(3).equals(Value.ZERO)) {
            return instruction("mul.lo.u", low, a, b) + " " + instruction("mul.hi.u", high, a, b);
        }
        return instruction("mad" + in + ".lo.cc.u", low, a, b, step.input(2)) + " "
                + instruction("madc.hi" + out + ".u", high, a, b, step.input(3));
    }

    private String instruction(String opcode, Value... operands) {
        return Stream.of(operands).map(this::name).collect(Collectors.joining(", ", opcode + bits + " ", ";"));
    }

    private String name(Value value) {
        return switch (value) {
            case Value.Input input -> "%" + ((input.operand() + 1) * program.limbs() + input.limb());
            case Value.Temporary temporary -> "t" + temporary.id();
            case Value.Constant constant -> "0x" + Long.toHexString(constant.bits());
        };
    }
}
