package io.fieldforge.internal.compiler.target.x86;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.fieldforge.internal.compiler.ir.routine.Routine;
import io.fieldforge.internal.compiler.ir.routine.Rows;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.IntToLongFunction;
import java.util.function.LongBinaryOperator;
import java.util.function.LongSupplier;

/**
 * Runs a function of {@link VectorPrinter} on any processor, from objdump's reading of its bytes and the meaning that Intel's manual
 * gives each instruction. So it checks the encoding and the use of registers along with the arithmetic.
 */
final class Emulator extends Routine {
    private static final int STACK_BYTES = 64 << 10;
    private static final int BASE_BITS = 32;
    private static final long LOW_32 = 0xffff_ffffL;
    private static final long LOW_52 = (1L << 52) - 1;

    private final NavigableMap<Long, String[]> instructions = new TreeMap<>();
    private final long[] code;
    private final int lanes;
    private final int group;
    private final Map<String, long[]> registers = new HashMap<>();

    /** The code, the stack and the operands. The upper half of an address says which. */
    private List<long[]> memory = List.of();

    Emulator(byte[] bytes, int lanes, int group) throws IOException {
        Listing.of(bytes).forEach((address, text) -> instructions.put(address, text.split("[ ,]")));
        code = new long[bytes.length / Long.BYTES];
        ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).asLongBuffer().get(code);
        this.lanes = lanes;
        this.group = group;
    }

    @Override
    public void run(int count, Rows a, Rows b, Rows c, Rows d) {
        memory = List.of(code, new long[STACK_BYTES / Long.BYTES], a.words(), b.words(), c.words(), d.words());
        registers.clear();
        long top = (1L << BASE_BITS) + STACK_BYTES - 9 * Long.BYTES;
        List<Rows> operands = List.of(a, b, c, d);
        set("rsp", top);
        set("rbp", 17);
        set("rax", 19);
        set("r8", count / group);
        for (int i = 0; i < operands.size(); i++) {
            set(List.of("rdi", "rsi", "rdx", "rcx").get(i), i + 2L << BASE_BITS);
            set(
                    "[rsp+0x" + Integer.toHexString((4 + i) * Long.BYTES) + "]",
                    (long) operands.get(i).at() * Long.BYTES);
            set(
                    i == 0 ? "r9" : "[rsp+0x" + Integer.toHexString(i * Long.BYTES) + "]",
                    (long) operands.get(i).step() * Long.BYTES);
        }
        long address = 0;
        while (!instructions.get(address)[0].equals("ret")) {
            String[] parts = instructions.get(address);
            if (parts[0].startsWith("v")) {
                runVector(parts);
            } else {
                runScalar(parts);
            }
            address = parts[0].equals("jne") && get("r8") != 0 ? get(parts[1]) : instructions.higherKey(address);
        }
        assertEquals(List.of(top, 17L), List.of(get("rsp"), get("rbp")));
    }

    private void runScalar(String[] parts) {
        switch (parts[0]) {
            case "mov" -> set(parts[1], get(parts[2]));
            case "add" -> set(parts[1], get(parts[1]) + get(parts[2]));
            case "and" -> set(parts[1], get(parts[1]) & get(parts[2]));
            case "xor" -> set(parts[1], get(parts[1]) ^ get(parts[2]));
            case "imul" -> set(parts[1], get(parts[1]) * get(parts[2]));
            case "dec" -> set(parts[1], get(parts[1]) - 1);
            case "push" -> {
                set("rsp", get("rsp") - Long.BYTES);
                set("[rsp]", get(parts[1]));
            }
            case "pop" -> {
                set(parts[1], get("[rsp]"));
                set("rsp", get("rsp") + Long.BYTES);
            }
            default -> assertEquals("jne", parts[0]);
        }
    }

    private void runVector(String[] parts) {
        switch (parts[0]) {
            case "vzeroupper" -> {}
            case "vbroadcasti32x4" -> writeLanes(parts[1], lane -> read(parts[2], lane % 2));
            case "vinserti32x4" ->
                writeLanes(
                        parts[1], lane -> lane / 2 == get(parts[4]) ? read(parts[3], lane % 2) : read(parts[2], lane));
            case "vextracti32x4" -> {
                int first = 2 * (int) get(parts[3]);
                write(parts[1], new long[] {read(parts[2], first), read(parts[2], first + 1)});
            }
            case "vpunpcklqdq" -> writeLanes(parts[1], lane -> read(parts[2 + lane % 2], lane & ~1));
            case "vpunpckhqdq" -> writeLanes(parts[1], lane -> read(parts[2 + lane % 2], lane | 1));
            default ->
                writeLanes(
                        parts[1],
                        lane -> inLane(
                                parts[0], operand -> read(parts[operand], parts[0].equals("vpbroadcastq") ? 0 : lane)));
        }
    }

    private void writeLanes(String target, IntToLongFunction value) {
        long[] result = new long[lanes];
        Arrays.setAll(result, value);
        write(target, result);
    }

    private static long inLane(String name, IntToLongFunction operand) {
        long a = operand.applyAsLong(2);
        LongSupplier b = () -> operand.applyAsLong(3);
        return switch (name) {
            case "vmovdqu", "vmovdqu64", "vpbroadcastq", "vpmovm2q" -> a;
            case "vpaddq" -> a + b.getAsLong();
            case "vpsubq" -> a - b.getAsLong();
            case "vpand", "vpandq" -> a & b.getAsLong();
            case "vpor", "vporq" -> a | b.getAsLong();
            case "vpxor", "vpxorq" -> a ^ b.getAsLong();
            case "vpcmpgtq" -> a > b.getAsLong() ? -1 : 0;
            case "vpsllq" -> a << b.getAsLong();
            case "vpsrlq" -> a >>> b.getAsLong();
            case "vpsraq" -> a >> b.getAsLong();
            case "vpmuludq" -> (a & LOW_32) * (b.getAsLong() & LOW_32);
            case "vpmuldq" -> (long) (int) a * (int) b.getAsLong();
            case "vpaddd" -> inHalves(a, b.getAsLong(), Long::sum);
            case "vpsubd" -> inHalves(a, b.getAsLong(), (x, y) -> x - y);
            case "vpminud" -> inHalves(a, b.getAsLong(), Math::min);
            case "vpmulld" -> inHalves(a, b.getAsLong(), (x, y) -> x * y);
            case "vpsrld" -> inHalves(a, 0, (x, _) -> x >>> b.getAsLong());
            case "vpshufd" -> {
                assertEquals(0xb1, b.getAsLong());
                yield Long.rotateLeft(a, Integer.SIZE);
            }
            case "vpmadd52luq" -> operand.applyAsLong(1) + (a * b.getAsLong() & LOW_52);
            case "vpmadd52huq" -> operand.applyAsLong(1) + Math.unsignedMultiplyHigh(a << 12, b.getAsLong() & LOW_52);
            case "vpternlogq" -> truthTable(operand.applyAsLong(4), operand.applyAsLong(1), a, b.getAsLong());
            default -> throw new AssertionError("unknown instruction " + name);
        };
    }

    private static long truthTable(long table, long first, long second, long third) {
        long result = 0;
        for (int entry = 0; entry < 8; entry++) {
            long matching = ((entry & 4) != 0 ? first : ~first)
                    & ((entry & 2) != 0 ? second : ~second)
                    & ((entry & 1) != 0 ? third : ~third);
            result |= (table >> entry & 1) != 0 ? matching : 0;
        }
        return result;
    }

    private static long inHalves(long a, long b, LongBinaryOperator operation) {
        return operation.applyAsLong(a >>> Integer.SIZE, b >>> Integer.SIZE) << Integer.SIZE
                | (operation.applyAsLong(a & LOW_32, b & LOW_32) & LOW_32);
    }

    private long get(String operand) {
        return read(operand, 0);
    }

    private void set(String operand, long value) {
        write(operand, new long[] {value});
    }

    private long read(String operand, int lane) {
        if (operand.startsWith("[")) {
            long address = addressOf(operand);
            return memory.get((int) (address >> BASE_BITS))[(int) address / Long.BYTES + lane];
        }
        return operand.startsWith("0x")
                ? Long.parseUnsignedLong(operand.substring(2), 16)
                : registers.get(operand)[lane];
    }

    private void write(String operand, long[] words) {
        if (operand.startsWith("[")) {
            long address = addressOf(operand);
            System.arraycopy(
                    words, 0, memory.get((int) (address >> BASE_BITS)), (int) address / Long.BYTES, words.length);
        } else {
            registers.put(operand, words);
        }
    }

    private long addressOf(String operand) {
        int plus = operand.indexOf('+');
        int end = operand.length() - 1;
        return plus < 0
                ? get(operand.substring(1, end))
                : get(operand.substring(1, plus)) + get(operand.substring(plus + 1, end));
    }
}
