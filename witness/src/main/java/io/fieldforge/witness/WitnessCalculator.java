package io.fieldforge.witness;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.dylibso.chicory.compiler.Cache;
import com.dylibso.chicory.compiler.InterpreterFallback;
import com.dylibso.chicory.compiler.MachineFactoryCompiler;
import com.dylibso.chicory.runtime.ChicoryInterruptedException;
import com.dylibso.chicory.runtime.Instance;
import com.dylibso.chicory.runtime.Machine;
import com.dylibso.chicory.wasm.Parser;
import com.dylibso.chicory.wasm.Version;
import com.dylibso.chicory.wasm.WasmModule;
import io.fieldforge.InvalidInputException;
import io.fieldforge.circom.WitnessSource;
import io.fieldforge.circom.Wtns;
import io.fieldforge.spi.DiskCache;
import java.io.IOException;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A circuit's .wasm file from circom 2, compiled to bytecode. It gives the bytes that snarkjs's {@code wtns calculate} does. Load it
 * once: it is immutable, and serves any number of threads.
 *
 * <p>Each computation has a memory of its own, and no access to files, the network or the JVM. Interrupting its thread ends it with
 * {@link CancellationException}.
 *
 * {@snippet :
 * WitnessCalculator circuit = WitnessCalculator.load(Path.of("circuit_js/circuit.wasm"));
 * Wtns witness = circuit.calculate("{\"a\": 3, \"b\": [\"0x10\", -1]}");
 * }
 */
public final class WitnessCalculator implements WitnessSource {
    /** The largest .wasm file. */
    public static final int MAX_WASM_BYTES = 1 << 30;

    /** The most memory that a computation may be given, and what it is given by default: just under 2 GiB. */
    static final long MAX_MEMORY_BYTES = (2L << 30) - (64 << 10);

    private static final int MAX_TABLE_ENTRIES = 1 << 20;

    private final WasmModule module;
    private final Function<Instance, Machine> machines;
    private final long memoryLimit;
    private final Consumer<String> log;
    private final Supplier<List<String>> names;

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

    private WitnessCalculator(
            WasmModule module,
            Function<Instance, Machine> machines,
            long memoryLimit,
            Consumer<String> log,
            Supplier<List<String>> names) {
        this.module = module;
        this.machines = machines;
        this.memoryLimit = memoryLimit;
        this.log = log;
        this.names = names;
    }

    /**
     * Compiles a file as {@link #of} does. If circom's .sym file is in the folder above, missing inputs are named from it.
     *
     * @throws InvalidInputException if it is not circom's WebAssembly, or past the limit
     * @throws IOException if it cannot be read
     */
    public static WitnessCalculator load(Path wasm) throws IOException {
        if (Files.size(wasm) > MAX_WASM_BYTES) {
            throw new InvalidInputException("it is larger than the limit of " + MAX_WASM_BYTES + " bytes");
        }
        WitnessCalculator plain = of(Files.readAllBytes(wasm));
        Path symbols = wasm.resolveSibling("../" + wasm.getFileName().toString().replaceFirst("\\.wasm$", "") + ".sym");
        return new WitnessCalculator(plain.module, plain.machines, plain.memoryLimit, plain.log, () -> {
            try (Stream<String> lines = Files.lines(symbols)) {
                return SignalNames.inSymbols(lines);
            } catch (IOException | UncheckedIOException _) {
                return List.of();
            }
        });
    }

    /**
     * Compiles a circuit, or takes its bytecode from the cache folder.
     *
     * @throws InvalidInputException if they are not circom's WebAssembly
     */
    public static WitnessCalculator of(byte[] wasm) {
        if (new String(wasm, 0, Math.min(wasm.length, 64), UTF_8).matches("(?s)\\x{feff}?\\s*\\{.*")) {
            throw new InvalidInputException("this is JSON, not WebAssembly: are the files INPUT and WASM swapped?");
        }
        return guarded("this is not WebAssembly from circom 2", () -> {
            WasmModule module = Parser.parse(wasm);
            requireCircom2(module);
            for (int table = 0; table < module.tableSection().tableCount(); table++) {
                if (module.tableSection().getTable(table).limits().min() > MAX_TABLE_ENTRIES) {
                    throw new InvalidInputException("a table is past the limit of " + MAX_TABLE_ENTRIES + " entries");
                }
            }
            // A function that is too large for a method, such as Poseidon's table of constants, is interpreted.
            Function<Instance, Machine> machines = MachineFactoryCompiler.builder(module)
                    .withInterpreterFallback(InterpreterFallback.SILENT)
                    .withCache(new BytecodeCache(new DiskCache(DiskCache.defaultDirectory())))
                    .compile();
            return new WitnessCalculator(module, machines, MAX_MEMORY_BYTES, _ -> {}, List::of);
        });
    }

    /**
     * Returns this circuit with less memory for each computation.
     *
     * @throws InvalidInputException unless it is from 1 to {@value #MAX_MEMORY_BYTES}
     */
    public WitnessCalculator withMemoryLimit(long bytes) {
        if (bytes < 1 || bytes > MAX_MEMORY_BYTES) {
            throw new InvalidInputException("a memory limit is from 1 to " + MAX_MEMORY_BYTES + " bytes, not " + bytes);
        }
        return new WitnessCalculator(module, machines, bytes, log, names);
    }

    /**
     * Returns this circuit with a listener for its {@code log} statements, which are otherwise dropped.
     *
     * @param lines gets each line, on the thread that computes
     */
    public WitnessCalculator withLog(Consumer<String> lines) {
        return new WitnessCalculator(module, machines, memoryLimit, lines, names);
    }

    /**
     * Returns the wires. A value is an integer of any size, bare or as a string, in decimal or after 0x, 0o or 0b, and is taken modulo p.
     * Arrays nest, and a bus is an object or an array of its members. A refusal never quotes a value.
     */
    @Override
    public Wtns calculate(String inputs) {
        return calculate(Reader.of(inputs));
    }

    /**
     * Returns the wires as {@link #calculate(String)} does, and stops reading at the first value that the circuit has no place for.
     *
     * @param inputs the text of an input.json, which this does not close
     * @throws InvalidInputException if the inputs do not fit the circuit, or fail one of its assertions
     * @throws UncheckedIOException if the reader fails
     */
    public Wtns calculate(Reader inputs) {
        return guarded("the circuit's WebAssembly failed", () -> {
            CircomInstance instance = new CircomInstance(module, machines, memoryLimit, new Messages(log));
            InputTable table = InputTable.of(instance);
            return instance.calculate(table, InputSignals.read(inputs, table, names));
        });
    }

    private static void requireCircom2(WasmModule module) {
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
    }

    /** On a malformed module, Chicory throws all kinds of exceptions. */
    private static <T> T guarded(String failure, Supplier<T> work) {
        try {
            return work.get();
        } catch (InvalidInputException | UncheckedIOException e) {
            throw e;
        } catch (ChicoryInterruptedException _) {
            throw new CancellationException("the witness was cancelled");
        } catch (RuntimeException | StackOverflowError | LinkageError | AssertionError e) {
            // A number in the message may be an address that an input chose.
            throw new InvalidInputException(failure + ": "
                    + InputSignals.printable(String.valueOf(e.getMessage()).replaceAll("\\b\\d+", "N")));
        }
    }
}
