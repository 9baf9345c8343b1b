package io.fieldforge.internal.compiler.target.kernel;

import io.fieldforge.internal.compiler.ir.limb.LimbProgram;
import io.fieldforge.internal.compiler.ir.limb.Step;
import io.fieldforge.internal.compiler.ir.limb.Value;
import java.util.List;

/** Prints a limb program as C, with the carry flag in a variable. */
final class PortablePrinter {
    private final int bits;

    private PortablePrinter(int bits) {
        this.bits = bits;
    }

    /** Statements that compute r from a, b, and so on. */
    static String body(LimbProgram program) {
        PortablePrinter printer = new PortablePrinter(program.wordBits());
        StringBuilder body = new StringBuilder("  word" + program.wordBits() + " carry;\n");
        program.steps()
                .forEach(step ->
                        body.append("  ").append(printer.statement(step)).append('\n'));
        for (int limb = 0; limb < program.limbs(); limb++) {
            body.append(
                    "  r.val[" + limb + "] = " + printer.name(program.result().get(limb)) + ";\n");
        }
        return body.toString();
    }

    private String statement(Step step) {
        List<String> in = step.inputs().stream().map(this::name).toList();
        String a = in.get(0);
        String b = in.get(1);
        String value = switch (step.op()) {
            case ADD -> withCarry("add_carry", a, b);
            case SUBTRACT -> withCarry("sub_borrow", a, b);
            case MULTIPLY_ADD ->
                withCarry("multiply_add", a, b, in.get(2)) + ", "
                        + name(step.outputs().get(1)) + " = " + withCarry("add_word", in.get(3));
            case MULTIPLY_LOW -> a + " * " + b;
            case MULTIPLY_HIGH -> "high_product" + bits + "(" + a + ", " + b + ")";
            case AND -> a + " & " + b;
            case OR -> a + " | " + b;
            case XOR -> a + " ^ " + b;
            case SHIFT_LEFT -> a + " << " + b;
            case SHIFT_RIGHT -> a + " >> " + b;
            case SHIFT_RIGHT_SIGNED -> (bits == 32 ? "(int)" : "(slong)") + a + " >> " + b;
            case ASSERT_AT_LEAST -> a;
            case MINIMUM -> "min(" + a + ", " + b + ")";
            case SELECT -> a + " ? " + b + " : " + in.get(2);
        };
        boolean startsChain = !step.carryIn() && value.endsWith("&carry)");
        return (startsChain ? "carry = 0;\n  " : "") + "word" + bits + " "
                + name(step.outputs().getFirst()) + " = " + value + ";";
    }

    private String withCarry(String function, String... arguments) {
        return function + bits + "(" + String.join(", ", arguments) + ", &carry)";
    }

    private String name(Value value) {
        return switch (value) {
            // The cast widens a narrower limb, with its sign if it has one.
            case Value.Input input ->
                "(word" + bits + ")" + FieldSource.operandName(input.operand()) + ".val[" + input.limb() + "]";
            case Value.Temporary temporary -> "t" + temporary.id();
            case Value.Constant constant -> Literals.word(constant.bits(), bits);
        };
    }
}
