package io.fieldforge.witness;

import static io.fieldforge.witness.Differential.NO_LIMIT;
import static io.fieldforge.witness.Differential.numbers;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.dylibso.chicory.wasm.Parser;
import com.dylibso.chicory.wasm.WasmModule;
import com.dylibso.chicory.wasm.types.Instruction;
import com.dylibso.chicory.wasm.types.OpCode;
import io.fieldforge.InvalidInputException;
import io.fieldforge.circom.Wtns;
import io.fieldforge.spi.DiskCache;
import io.fieldforge.spi.Watch;
import io.fieldforge.testing.Circom;
import io.fieldforge.witness.graph.Op;
import io.fieldforge.witness.lifting.LiftedModule;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** When a program is trusted, and what the cache holds. */
class CircuitTest {
    @TempDir
    static Path compiled;

    private static byte[] wasm;

    @TempDir
    Path cache;

    @BeforeAll
    static void compile() throws IOException {
        wasm = Files.readAllBytes(Circom.compile(compiled, "circom2", """
                function digits(x) { var n = 0; while (x > 0) { x = x \\ 10; n++; } return n; }
                template Main() {
                    signal input a, b; signal output sum <== a + b; signal output length <-- digits(a);
                    assert(b != 9);
                }
                component main = Main();
                """, "bn128"));
    }

    private Circuit open(byte[] module) {
        return new Circuit(module, new DiskCache(cache));
    }

    private static int wire(Wtns witness, int index) {
        return witness.bytes().get(JAVA_BYTE, 76 + 32L * index);
    }

    @Test
    void aProgramIsCachedOnlyOnceItHasAgreedWithTheModule() {
        assertThrows(InvalidInputException.class, () -> open(wasm).calculate(numbers(1, 9), NO_LIMIT, _ -> {}));
        assertTrue(open(wasm).program().isEmpty());
        open(wasm).calculate(numbers(1, 2), NO_LIMIT, _ -> {});
        Wtns witness = open(wasm).onProgram(numbers(100, 5), NO_LIMIT, _ -> {}).orElseThrow();
        assertEquals(List.of(105, 3), List.of(wire(witness, 1), wire(witness, 2)));
    }

    @Test
    void theCacheIsTheSameWhicheverInputCameFirst(@TempDir Path other) throws IOException {
        open(wasm).calculate(numbers(0, 0), NO_LIMIT, _ -> {});
        Circuit second = new Circuit(wasm, new DiskCache(other));
        second.calculate(numbers(123_456_789, 77), NO_LIMIT, _ -> {});
        byte[] program = open(wasm).program().orElseThrow().toBytes();
        assertArrayEquals(program, second.program().orElseThrow().toBytes());
        try (Stream<Path> first = Files.list(cache);
                Stream<Path> same = Files.list(other)) {
            assertEquals(
                    first.map(Path::getFileName).collect(Collectors.toSet()),
                    same.map(Path::getFileName).collect(Collectors.toSet()));
        }
    }

    /** Regions point into the lifted code, so an old entry must not outlive a change of either. */
    @Test
    void aChangeOfTheProgramNeedsANewVersion() {
        Circuit circuit = open(wasm);
        circuit.calculate(numbers(1, 2), NO_LIMIT, _ -> {});
        LiftedModule module = new PlainModule(wasm, new DiskCache(cache))
                .ask(NO_LIMIT, CircomInstance::lifter)
                .get();
        int code = IntStream.range(0, module.procedureCount())
                .map(function -> Arrays.hashCode(module.procedure(function).code()))
                .sum();
        assertEquals(
                List.of(1, 1785232837, -1953780845, -972420774),
                List.of(
                        Program.VERSION,
                        Arrays.hashCode(circuit.program().orElseThrow().toBytes()),
                        code,
                        Arrays.toString(Op.values()).hashCode()));
    }

    @Test
    void namesDoNotMatter() {
        byte[] renamed = new String(wasm, ISO_8859_1)
                .replace("Fr_add", "Fr_???")
                .replace("Fr_sub", "Fr_add")
                .getBytes(ISO_8859_1);
        assertFalse(Arrays.equals(wasm, renamed));
        Circuit circuit = open(renamed);
        circuit.calculate(numbers(1, 2), NO_LIMIT, _ -> {});
        assertEquals(
                12, wire(circuit.onProgram(numbers(7, 5), NO_LIMIT, _ -> {}).orElseThrow(), 1));
    }

    /** The first input cannot show the change, since adding zero and subtracting it are the same. */
    @Test
    void aChangedLibraryRunsAsItIsWritten() {
        WasmModule module = Parser.parse(wasm);
        Instruction addition = module.codeSection().getFunctionBody(44).instructions().stream()
                .filter(instruction -> instruction.opcode() == OpCode.I64_ADD)
                .findFirst()
                .orElseThrow();
        byte[] changed = wasm.clone();
        assertEquals(OpCode.I64_ADD.opcode(), changed[addition.address()]);
        changed[addition.address()] = (byte) OpCode.I64_SUB.opcode();
        Circuit circuit = open(changed);
        assertEquals(7, wire(circuit.calculate(numbers(7, 0), NO_LIMIT, _ -> {}), 1));
        assertEquals(2, wire(circuit.calculate(numbers(7, 5), NO_LIMIT, _ -> {}), 1));
        assertTrue(circuit.program().isEmpty());
    }

    @Test
    void theLimitOnMemoryHoldsForACachedProgram() {
        open(wasm).calculate(numbers(1, 2), NO_LIMIT, _ -> {});
        assertTrue(assertThrows(
                        InvalidInputException.class, () -> open(wasm).calculate(numbers(1, 2), 1 << 16, _ -> {}))
                .getMessage()
                .contains("the limit is 65536"));
    }

    @Test
    void aGraphPastTheLimitOnMemoryIsGivenUp(@TempDir Path folder) throws IOException {
        Circuit circuit = Differential.of(folder, "circom2", """
                        function chain(x) { for (var i = 0; i < 50000; i++) { x = x * x + i; } return x; }
                        template Main() { signal input a; signal output b <-- chain(a); }
                        component main = Main();
                        """).circuit;
        Wtns plain = circuit.calculate(numbers(3), 1 << 20, _ -> {});
        assertTrue(circuit.program().isEmpty());
        assertEquals(
                -1, circuit.calculate(numbers(3), NO_LIMIT, _ -> {}).bytes().mismatch(plain.bytes()));
        assertTrue(circuit.program().isPresent());
    }

    @Test
    void specialisingAndRegionsAreCancelled(@TempDir Path folder) throws IOException {
        byte[] endless = Files.readAllBytes(Circom.compile(folder, "circom2", """
                function spin(x) { while (x > 0) { x = 3 - x; } return x; }
                template Main() { signal input a; signal output b <-- spin(a); }
                component main = Main();
                """, "bn128"));
        PlainModule plain = new PlainModule(endless, new DiskCache(cache));
        assertThrows(
                CancellationException.class,
                () -> Program.specialise(
                        plain.ask(NO_LIMIT, CircomInstance::lifter).get(),
                        plain.ask(NO_LIMIT, InputTable::of),
                        NO_LIMIT,
                        () -> true));
        Circuit circuit = open(endless);
        circuit.calculate(numbers(0), NO_LIMIT, _ -> {});
        AtomicInteger checks = new AtomicInteger();
        assertThrows(
                CancellationException.class,
                () -> ScopedValue.where(Watch.CURRENT, () -> checks.incrementAndGet() > 5)
                        .run(() -> circuit.onProgram(numbers(1), NO_LIMIT, _ -> {})));
    }
}
