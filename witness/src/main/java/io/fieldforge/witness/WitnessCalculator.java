package io.fieldforge.witness;

import static java.nio.charset.StandardCharsets.UTF_8;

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
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * A circuit's .wasm file from circom 2, as a source of witnesses. It gives the bytes that snarkjs's {@code wtns calculate} does. Load it
 * once: it serves any number of threads. The first witness also specialises the circuit, and later ones, in this process or another,
 * take a small part of its time.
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

    private final Circuit circuit;
    private final long memoryLimit;
    private final Consumer<String> log;
    private final Supplier<List<String>> names;

    private WitnessCalculator(Circuit circuit, long memoryLimit, Consumer<String> log, Supplier<List<String>> names) {
        this.circuit = circuit;
        this.memoryLimit = memoryLimit;
        this.log = log;
        this.names = names;
    }

    /**
     * Reads a file as {@link #of} does. If circom's .sym file is in the folder above, missing inputs are named from it.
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
        return new WitnessCalculator(plain.circuit, plain.memoryLimit, plain.log, () -> {
            try (Stream<String> lines = Files.lines(symbols)) {
                return SignalNames.inSymbols(lines);
            } catch (IOException | UncheckedIOException _) {
                return List.of();
            }
        });
    }

    /**
     * Reads a circuit, and takes its specialised program from the cache folder if it is there.
     *
     * @throws InvalidInputException if they are not circom's WebAssembly
     */
    public static WitnessCalculator of(byte[] wasm) {
        if (new String(wasm, 0, Math.min(wasm.length, 64), UTF_8).matches("(?s)\\x{feff}?\\s*\\{.*")) {
            throw new InvalidInputException("this is JSON, not WebAssembly: are the files INPUT and WASM swapped?");
        }
        Circuit circuit = new Circuit(wasm.clone(), new DiskCache(DiskCache.defaultDirectory()));
        return new WitnessCalculator(circuit, MAX_MEMORY_BYTES, _ -> {}, List::of);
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
        return new WitnessCalculator(circuit, bytes, log, names);
    }

    /**
     * Returns this circuit with a listener for its {@code log} statements, which are otherwise dropped.
     *
     * @param lines gets each line, on the thread that computes
     */
    public WitnessCalculator withLog(Consumer<String> lines) {
        return new WitnessCalculator(circuit, memoryLimit, lines, names);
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
        return circuit.calculate(InputSignals.read(inputs, circuit.table(memoryLimit), names), memoryLimit, log);
    }
}
