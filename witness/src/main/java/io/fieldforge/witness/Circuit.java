package io.fieldforge.witness;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fieldforge.circom.Wtns;
import io.fieldforge.spi.DiskCache;
import io.fieldforge.spi.Lazy;
import io.fieldforge.spi.Task;
import io.fieldforge.spi.Watch;
import io.fieldforge.witness.lifting.LiftedModule;
import java.math.BigInteger;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Chooses how each of a circuit's witnesses is computed. The module computes the first, while another thread specialises it. If the
 * new program gives that witness and its log too, it is trusted and cached. From then on the module runs only for an input that fails
 * one of the program's guards, so every failure is reported by the module itself.
 */
final class Circuit {
    private static final System.Logger LOG = System.getLogger("io.fieldforge");

    private final PlainModule plain;
    private final DiskCache cache;
    private final List<String> key;
    private final Lazy<LiftedModule> lifted;
    private volatile @Nullable InputTable table;
    private volatile @Nullable Supplier<LiftedModule> lifter;
    private volatile @Nullable Program trusted;

    /** One caller at a time tries for a program, and the others use the module meanwhile. It guards the next two fields. */
    private final Semaphore trying = new Semaphore(1);

    /** A program that has not yet had an input to prove itself on. */
    private @Nullable Program untried;

    /** The highest limit on memory under which specialising has failed. */
    private long failedUnder;

    /** The bytes must not change afterwards. */
    Circuit(byte[] wasm, DiskCache cache) {
        this.cache = cache;
        plain = new PlainModule(wasm, cache);
        key = List.of(
                "witness program",
                "" + Program.VERSION,
                HexFormat.of().formatHex(DiskCache.sha256().digest(wasm)));
        lifted = new Lazy<>(() -> Objects.requireNonNullElseGet(
                        lifter, () -> plain.ask(WitnessCalculator.MAX_MEMORY_BYTES, CircomInstance::lifter))
                .get());
        cache.find(key)
                .map(Program::fromBytes)
                .ifPresentOrElse(
                        program -> {
                            trusted = program;
                            table = program.table();
                        },
                        plain::check);
    }

    InputTable table(long memoryLimit) {
        InputTable known = table;
        if (known == null) {
            known = plain.ask(memoryLimit, instance -> {
                lifter = instance.lifter();
                return InputTable.of(instance);
            });
            table = known;
        }
        return known;
    }

    Wtns calculate(List<BigInteger> inputs, long memoryLimit, Consumer<String> log) {
        if (trusted == null && trying.tryAcquire()) {
            try {
                if (trusted == null && memoryLimit > failedUnder) {
                    return calculateAndSpecialise(inputs, memoryLimit, log);
                }
            } finally {
                trying.release();
            }
        }
        return onProgram(inputs, memoryLimit, log).orElseGet(() -> onModule(inputs, memoryLimit, log));
    }

    Optional<Program> program() {
        return Optional.ofNullable(trusted);
    }

    Optional<Wtns> onProgram(List<BigInteger> inputs, long memoryLimit, Consumer<String> log) {
        return program().flatMap(program -> program.calculate(inputs, lifted::get, memoryLimit, log));
    }

    Wtns onModule(List<BigInteger> inputs, long memoryLimit, Consumer<String> log) {
        return plain.calculate(table(memoryLimit), inputs, memoryLimit, log);
    }

    private Wtns calculateAndSpecialise(List<BigInteger> inputs, long memoryLimit, Consumer<String> log) {
        Watch caller = Watch.current();
        AtomicBoolean abandoned = new AtomicBoolean();
        Watch watch = () -> abandoned.get() || caller.isCancelled();
        // The module, the graph and the tape must fit the heap together.
        long budget = Math.min(memoryLimit, Runtime.getRuntime().maxMemory() / 4);
        try (Task<Optional<Program>> candidate = Task.startLong(() -> specialise(budget, watch))) {
            try {
                MessageDigest lines = DiskCache.sha256();
                Wtns witness = onModule(inputs, memoryLimit, log.andThen(digesting(lines)));
                candidate
                        .get()
                        .ifPresentOrElse(
                                program -> tryOut(program, inputs, memoryLimit, witness, lines.digest()),
                                () -> failedUnder = memoryLimit);
                return witness;
            } finally {
                abandoned.set(true);
            }
        }
    }

    private Optional<Program> specialise(long budget, Watch watch) {
        try {
            if (untried == null) {
                untried = Program.specialise(lifted.get(), table(budget), budget, watch);
            }
            return Optional.of(untried);
        } catch (CancellationException e) {
            throw e;
        } catch (RuntimeException | StackOverflowError | OutOfMemoryError e) {
            // However an odd module upsets the specialiser, it must still give its witness.

            LOG.log(System.Logger.Level.DEBUG, "The circuit is not specialised: {0}", e.toString());
            return Optional.empty();
        }
    }

    private void tryOut(Program program, List<BigInteger> inputs, long memoryLimit, Wtns expected, byte[] expectedLog) {
        MessageDigest lines = DiskCache.sha256();
        program.calculate(inputs, lifted::get, memoryLimit, digesting(lines)).ifPresent(witness -> {
            untried = null;
            if (witness.bytes().mismatch(expected.bytes()) < 0 && Arrays.equals(lines.digest(), expectedLog)) {
                cache.put(key, program.toBytes());
                trusted = program;
            } else {
                LOG.log(
                        System.Logger.Level.WARNING,
                        "A specialised circuit disagrees with its WebAssembly, and is not used");
                failedUnder = Long.MAX_VALUE;
            }
        });
    }

    private static Consumer<String> digesting(MessageDigest lines) {
        return line -> lines.update((line + "\n").getBytes(UTF_8));
    }
}
