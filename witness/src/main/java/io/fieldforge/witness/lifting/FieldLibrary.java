package io.fieldforge.witness.lifting;

import com.dylibso.chicory.wasm.WasmModule;
import com.dylibso.chicory.wasm.types.FunctionBody;
import com.dylibso.chicory.wasm.types.FunctionType;
import com.dylibso.chicory.wasm.types.Instruction;
import com.dylibso.chicory.wasm.types.OpCode;
import io.fieldforge.spi.DiskCache;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.Set;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * Recognises circom's field library, which is the first functions of a module and the constants at the start of its memory. Names prove
 * nothing, and nor would trial values, so every instruction and constant must be that of a library which the tests hold against our
 * own arithmetic. Each prime's has been the same in all compilers from 2.0.0 to 2.2.3.
 */
final class FieldLibrary {
    static final int FUNCTIONS = 81;

    /** The word before this is the stack pointer, which differs from circuit to circuit. */
    static final int FIRST_CONSTANT = 8;

    /** The digest that {@link #isKnown} works out for each prime's library, by circom's name for the prime. */
    private static final Set<String> KNOWN = Set.of(
            "b898a57fc5c4a4de8355c739ff8060274f0e3596ebdad4bc9447f8b17bded8c3", // bn128
            "c094bcd1ba56e8dc17e3ede31d66400318f083bb76bd150e5ba58ccc242ce1d5", // bls12381
            "0671bc25dd0f9dcd1b4d5f9a3a2d1abc2e6a0ac9c8c7b64e68f2fb21071f7f79", // bls12377
            "aabba68af4f9798030e37880e378e6e0625bfc87973171d542dd8fc0efe9d704", // goldilocks
            "957761092e40fae5d6a1ee60aa666270274cdf83a333c9b59237e2ef5ff4f01b", // grumpkin
            "9ea3f5fa6665e9e5ebebaaaeb45c0a0e849db9cf926c0a4fa3a7b7679234e6f5", // pallas
            "e9f42e207796c9206d1702bd4e13d568242ea1c8a359a2902e6f2140e7ac9f19", // vesta
            "e6a9d511088906fc9e59e8a5cd679ade7852ffbfc5664c84ebcfefae2c6c5908"); // secq256r1

    private FieldLibrary() {}

    /** The memory is the module's initial one, up to the end of the modulus that follows the library's constants. */
    static boolean isKnown(WasmModule module, byte[] memory) {
        if (module.codeSection().functionBodyCount() < FUNCTIONS) {
            return false;
        }
        MessageDigest digest = DiskCache.sha256();
        digest.update(memory, FIRST_CONSTANT, memory.length - FIRST_CONSTANT);
        int imports = module.importSection().importCount();
        for (int function = 0; function < FUNCTIONS; function++) {
            FunctionType type = module.functionSection().getFunctionType(function, module.typeSection());
            FunctionBody body = module.codeSection().getFunctionBody(function);
            LongStream.Builder numbers = LongStream.builder();
            Stream.of(type.params(), type.returns(), body.localTypes()).forEach(types -> {
                numbers.add(types.size());
                types.forEach(each -> numbers.add(each.id()));
            });
            numbers.add(body.instructions().size());
            for (Instruction instruction : body.instructions()) {
                numbers.add(instruction.opcode().opcode());
                for (int i = 0; i < instruction.operandCount(); i++) {
                    // Compilers differ in how many functions they import, which come first in the numbering.
                    numbers.add(instruction.operand(i) - (instruction.opcode() == OpCode.CALL ? imports : 0));
                }
            }
            long[] all = numbers.build().toArray();
            ByteBuffer bytes = ByteBuffer.allocate(Long.BYTES * all.length);
            bytes.asLongBuffer().put(all);
            digest.update(bytes);
        }
        return KNOWN.contains(HexFormat.of().formatHex(digest.digest()));
    }
}
