package io.fieldforge.internal.compiler.target.x86;

import static io.fieldforge.internal.compiler.target.x86.Operand.Register.RAX;
import static io.fieldforge.internal.compiler.target.x86.Operand.Register.RBX;
import static io.fieldforge.internal.compiler.target.x86.Operand.Register.RCX;
import static io.fieldforge.internal.compiler.target.x86.Operand.Register.RDI;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.fieldforge.internal.compiler.target.pages.ExecutableMemory;
import io.fieldforge.internal.compiler.target.pages.Mapping;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.util.Optional;
import java.util.function.Consumer;

/** What this processor, its system and this JVM allow. */
public final class Processor {
    private static final int BASIC_FEATURES = 1;
    private static final long SYSTEM_SAVES_STATE = 1L << 27;
    private static final int EXTENDED_FEATURES = 7;

    /** The bits of the extended features' EBX. */
    private final long features;

    /** The bits of XCR0, which say which registers the system saves when it switches threads. */
    private final long savedState;

    /** The extensions that code is printed for, with the bits that each needs. */
    public enum Extension {
        ADX("BMI2 or ADX", 1 << 8 | 1 << 19, 0),
        AVX2("AVX2", 1 << 5, 0x06),
        AVX512("AVX-512 F or DQ", 1 << 16 | 1 << 17, 0xe6),
        IFMA("AVX-512 IFMA", 1 << 21, 0xe6);

        private final String title;
        private final long features;
        private final long state;

        Extension(String title, long features, long state) {
            this.title = title;
            this.features = features;
            this.state = state;
        }
    }

    Processor(long features, long savedState) {
        this.features = features;
        this.savedState = savedState;
    }

    /** Why no machine code can run here; empty if some can. */
    public static Optional<String> machineCodeProblem() {
        if (!System.getProperty("os.name").equals("Linux")
                || !System.getProperty("os.arch").equals("amd64")) {
            return Optional.of("machine code needs Linux on x86-64");
        }
        // Asking first spares the user the JVM's warning.
        if (!Processor.class.getModule().isNativeAccessEnabled()) {
            return Optional.of("machine code needs --enable-native-access");
        }
        return ExecutableMemory.load(query(Assembler::cpuid, RAX)).isPresent()
                ? Optional.empty()
                : Optional.of("the system refuses executable memory");
    }

    /** Asks the processor. There must be no {@link #machineCodeProblem}. */
    public static Processor current() {
        return new Processor(
                ask(Assembler::cpuid, 0, RAX) >= EXTENDED_FEATURES ? ask(Assembler::cpuid, EXTENDED_FEATURES, RBX) : 0,
                (ask(Assembler::cpuid, BASIC_FEATURES, RCX) & SYSTEM_SAVES_STATE) != 0
                        ? ask(Assembler::xgetbv, 0, RAX)
                        : 0);
    }

    /** Why code with this extension cannot run; empty if it can. */
    public Optional<String> problem(Extension extension) {
        if ((features & extension.features) != extension.features) {
            return Optional.of("the processor lacks " + extension.title);
        }
        return (savedState & extension.state) == extension.state
                ? Optional.empty()
                : Optional.of("the system does not save the registers of " + extension);
    }

    private static long ask(Consumer<Assembler> instruction, long leaf, Operand.Register answer) {
        return ExecutableMemory.load(query(instruction, answer))
                .map(code -> Linker.nativeLinker().downcallHandle(code, FunctionDescriptor.of(JAVA_LONG, JAVA_LONG)))
                .map(function -> Mapping.call(function, leaf))
                .orElse(0L);
    }

    /** A function that runs the instruction with its argument in RAX and zero in RCX, and returns one register. */
    private static byte[] query(Consumer<Assembler> instruction, Operand.Register answer) {
        Assembler code = new Assembler();
        code.push(RBX);
        code.emit(Assembler.Op.LOAD, RAX, RDI);
        code.emit(Assembler.Op.XOR, RCX, RCX);
        instruction.accept(code);
        code.emit(Assembler.Op.LOAD, RAX, answer);
        code.pop(RBX);
        code.ret();
        return code.toBytes();
    }
}
