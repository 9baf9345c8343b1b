package io.fieldforge.x86;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.fieldforge.testing.Machine;
import io.fieldforge.x86.Operand.Register;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AssemblerTest {
    private final Assembler code = new Assembler();
    private final List<String> expected = new ArrayList<>();

    @Test
    void objdumpReadsBackEveryInstruction(@TempDir Path folder) throws IOException {
        Machine.require(Machine.hasProgram("objdump"), "objdump");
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
            withOperand(register, new Operand.Labelled(start, 8), "0x8");
            expect(() -> code.push(register), "push %s", name(register));
            expect(() -> code.pop(register), "pop %s", name(register));
            expect(() -> code.addConstant(register, 0x1234), "add %s,0x1234", name(register));
        }
        expect(() -> code.call(start), "call 0x0");
        expect(() -> code.jumpUnlessZero(start), "jne 0x0");
        expect(code::cpuid, "cpuid");
        expect(code::ret, "ret");

        Path file = Files.write(folder.resolve("code"), code.toBytes());
        String listing = Machine.succeed(new ProcessBuilder(
                "objdump",
                "-D",
                "-b",
                "binary",
                "-m",
                "i386:x86-64",
                "-M",
                "intel",
                "--no-show-raw-insn",
                file.toString()));
        assertEquals(
                expected,
                listing.lines()
                        .filter(line -> line.contains(":\t"))
                        .map(line -> line.split("\t", -1)[1]
                                .replace("QWORD PTR ", "")
                                .replaceAll("\\[rip[^]]*](.*?) *# (\\w+)", "$2$1")
                                .replaceAll(" +", " ")
                                .strip())
                        .toList());
    }

    private void withOperand(Register register, Operand operand, String text) {
        for (Assembler.Op op : Assembler.Op.values()) {
            if (op != Assembler.Op.LEA || !(operand instanceof Register)) {
                boolean swapped = op == Assembler.Op.STORE || op == Assembler.Op.TEST;
                String mnemonic = op == Assembler.Op.LOAD || op == Assembler.Op.STORE ? "mov" : name(op);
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
