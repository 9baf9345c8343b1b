package io.fieldforge.witness;

import com.dylibso.chicory.compiler.Cache;
import com.dylibso.chicory.compiler.InterpreterFallback;
import com.dylibso.chicory.compiler.MachineFactoryCompiler;
import com.dylibso.chicory.runtime.ChicoryInterruptedException;
import com.dylibso.chicory.runtime.Instance;
import com.dylibso.chicory.runtime.InterpreterMachine;
import com.dylibso.chicory.runtime.Machine;
import com.dylibso.chicory.runtime.Memory;
import com.dylibso.chicory.wasm.Parser;
import com.dylibso.chicory.wasm.Version;
import com.dylibso.chicory.wasm.WasmModule;
import io.fieldforge.InvalidInputException;
import io.fieldforge.circom.Wtns;
import io.fieldforge.spi.DiskCache;
import io.fieldforge.spi.Lazy;
import java.math.BigInteger;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A circuit's WebAssembly on Chicory. It is parsed and compiled only when something needs it, which a cached tape seldom does. */
final class PlainModule {
    private static final int MAX_TABLE_ENTRIES = 1 << 20;

    private final Lazy<WasmModule> parsed;
    private final Lazy<Function<Instance, Machine>> compiled;

    /** Each computation has a memory of its own, so only as many run at once as half of the heap holds. */
    private final Lazy<Semaphore> places;

    /** Keeps Chicory's bytecode in the cache folder, under the module's digest. */
    private record BytecodeCache(DiskCache disk) implements Cache {
        @Override
        public byte @Nullable [] get(String digest) {
            return disk.find(key(digest)).orElse(null);
        }

        @Override
        public void putIfAbsent(String digest, byte[] bytecode) {
            disk.put(key(digest), bytecode);
        }

        private static List<String> key(String digest) {
            return List.of("chicory", Version.version(), digest);
        }
    }

    PlainModule(byte[] wasm, DiskCache cache) {
        parsed = new Lazy<>(() -> guarded("this is not WebAssembly from circom 2", () -> parse(wasm)));
        // A function that is too large for a method, such as Poseidon's table of constants, is interpreted.
        compiled = new Lazy<>(() -> MachineFactoryCompiler.builder(parsed.get())
                .withInterpreterFallback(InterpreterFallback.SILENT)
                .withCache(new BytecodeCache(cache))
                .compile());
        places = new Lazy<>(() -> new Semaphore(
                Math.clamp(Runtime.getRuntime().maxMemory() / 2 / (2 * initialBytes() + 1), 1, Integer.MAX_VALUE)));
    }

    /** Throws unless this is a module of circom 2. */
    void check() {
        parsed.get();
    }

    /** What the module tells of itself, which takes too few steps to repay compiling it. */
    <T> T ask(long memoryLimit, Function<CircomInstance, T> question) {
        return withInstance(InterpreterMachine::new, memoryLimit, _ -> {}, question);
    }

    Wtns calculate(InputTable table, List<BigInteger> inputs, long memoryLimit, Consumer<String> log) {
        return withInstance(
                instance -> compiled.get().apply(instance),
                memoryLimit,
                log,
                instance -> instance.calculate(table, inputs));
    }

    private <T> T withInstance(
            Function<Instance, Machine> machines,
            long memoryLimit,
            Consumer<String> log,
            Function<CircomInstance, T> work) {
        try {
            places.get().acquire();
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
            throw cancelled();
        }
        try {
            return guarded(
                    "the circuit's WebAssembly failed",
                    () -> work.apply(new CircomInstance(parsed.get(), machines, memoryLimit, new Messages(log))));
        } finally {
            places.get().release();
        }
    }

    private long initialBytes() {
        return parsed.get()
                .memorySection()
                .filter(section -> section.memoryCount() > 0)
                .map(section -> (long) section.getMemory(0).limits().initialPages() * Memory.PAGE_SIZE)
                .orElse(0L);
    }

    private static WasmModule parse(byte[] wasm) {
        WasmModule module = Parser.parse(wasm);
        Set<String> exports = IntStream.range(0, module.exportSection().exportCount())
                .mapToObj(i -> module.exportSection().getExport(i).name())
                .collect(Collectors.toSet());
        if (exports.contains("getPWitness")) {
            throw new InvalidInputException(
                    "this is from circom 1; compile the circuit with circom 2, or make the witness with snarkjs");
        }
        if (!exports.containsAll(List.of("init", "setInputSignal", "getWitness", "getRawPrime"))) {
            throw new InvalidInputException("this WebAssembly is not from circom 2: it lacks circom's functions");
        }
        for (int table = 0; table < module.tableSection().tableCount(); table++) {
            if (module.tableSection().getTable(table).limits().min() > MAX_TABLE_ENTRIES) {
                throw new InvalidInputException("a table is past the limit of " + MAX_TABLE_ENTRIES + " entries");
            }
        }
        return module;
    }

    /** On a malformed module, Chicory throws all kinds of exceptions. */
    private static <T> T guarded(String failure, Supplier<T> work) {
        try {
            return work.get();
        } catch (InvalidInputException e) {
            throw e;
        } catch (ChicoryInterruptedException _) {
            throw cancelled();
        } catch (RuntimeException | StackOverflowError | LinkageError | AssertionError e) {
            // A number in the message may be an address that an input chose.
            throw new InvalidInputException(failure + ": "
                    + InputSignals.printable(String.valueOf(e.getMessage()).replaceAll("\\b\\d+", "N")));
        }
    }

    private static CancellationException cancelled() {
        return new CancellationException("the witness was cancelled");
    }
}
