package io.fieldforge.x86;

import static io.fieldforge.x86.Operand.Register.RAX;
import static io.fieldforge.x86.Operand.Register.RBX;
import static io.fieldforge.x86.Operand.Register.RCX;
import static io.fieldforge.x86.Operand.Register.RDI;
import static io.fieldforge.x86.Operand.Register.RSI;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.fieldforge.x86.Assembler.Op;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.util.Optional;

/** What this processor and JVM allow. */
public final class Processor {
    /** The leaf of CPUID with the extended features, and the bits of BMI2 (for MULX) and of ADX in its EBX. */
    private static final int FEATURES = 7;

    private static final long BMI2_AND_ADX = (1L << 8) | (1L << 19);

    private Processor() {}

    /** Why code with MULX and ADX cannot run here; empty if it can. */
    public static Optional<String> adxProblem() {
        if (!System.getProperty("os.name").equals("Linux")
                || !System.getProperty("os.arch").equals("amd64")) {
            return Optional.of("machine code needs Linux on x86-64");
        }
        // Asking first spares the user the JVM's warning.
        if (!Processor.class.getModule().isNativeAccessEnabled()) {
            return Optional.of("machine code needs --enable-native-access");
        }
        MemorySegment code = ExecutableMemory.load(cpuid()).orElse(null);
        if (code == null) {
            return Optional.of("the system refuses executable memory");
        }
        MethodHandle cpuid =
                Linker.nativeLinker().downcallHandle(code, FunctionDescriptor.of(JAVA_LONG, JAVA_LONG, JAVA_LONG));
        boolean present = ExecutableMemory.call(cpuid, 0L, 0L) >= FEATURES
                && (ExecutableMemory.call(cpuid, (long) FEATURES, 1L) & BMI2_AND_ADX) == BMI2_AND_ADX;
        return present ? Optional.empty() : Optional.of("the processor lacks BMI2 or ADX");
    }

    /** A function of a leaf, which returns EAX if its second argument is zero, and else EBX. */
    private static byte[] cpuid() {
        Assembler code = new Assembler();
        code.push(RBX);
        code.emit(Op.LOAD, RAX, RDI);
        code.emit(Op.XOR, RCX, RCX);
        code.cpuid();
        code.emit(Op.TEST, RSI, RSI);
        code.emit(Op.CMOVE, RBX, RAX);
        code.emit(Op.LOAD, RAX, RBX);
        code.pop(RBX);
        code.ret();
        return code.toBytes();
    }
}
