package ethereum.ckzg4844;

import io.fieldforge.DeviceException;
import io.fieldforge.InvalidInputException;
import io.fieldforge.compute.Engine;
import io.fieldforge.compute.Monitor;
import io.fieldforge.kzg.EthereumKzg;
import io.fieldforge.kzg.Setup;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The one setup of the process, on the engine that {@code Engine.open()} chooses. Freeing it waits for the calls that are using it. */
final class LoadedSetup {
    private static final String LOADING = "while loading the Trusted Setup";

    /** c-kzg's widest window. The value is otherwise ignored: Fieldforge sizes its own tables. */
    private static final int MAX_PRECOMPUTE = 15;

    private static final int G2_POINTS = 65;

    private final ReadWriteLock lock = new ReentrantReadWriteLock();
    private @Nullable Loaded loaded;

    private record Loaded(Engine engine, EthereumKzg kzg) {}

    void load(long precompute, Function<Engine, Setup> reader) {
        holding(lock.writeLock(), () -> {
            if (loaded != null) {
                throw new RuntimeException("Trusted Setup is already loaded. Free it before loading a new one.");
            }
            loaded = translating(LOADING, () -> open(precompute, reader));
            return this;
        });
    }

    void free() {
        holding(lock.writeLock(), () -> {
            Loaded current = current();
            loaded = null;
            current.kzg.close();
            current.engine.close();
            return this;
        });
    }

    <T> T call(String method, Function<EthereumKzg, T> work) {
        return holding(lock.readLock(), () -> translating("in " + method, () -> work.apply(current().kzg)));
    }

    private Loaded current() {
        if (loaded == null) {
            throw new RuntimeException("Trusted Setup is not loaded.");
        }
        return loaded;
    }

    private static Loaded open(long precompute, Function<Engine, Setup> reader) {
        Setup setup;
        // The host checks the points, so that loading never waits for a GPU's compiler.
        try (Engine host = Engine.open("cpu")) {
            setup = Monitor.uninterruptibly(() -> reader.apply(host));
        }
        if (setup.g1Count() != EthereumKzg.FIELD_ELEMENTS_PER_BLOB || setup.g2Count() != G2_POINTS) {
            throw new InvalidInputException("Ethereum's setup has 4096 and 65 powers, and this is a " + setup);
        }
        if (precompute < 0 || precompute > MAX_PRECOMPUTE) {
            throw new InvalidInputException("precompute is from 0 to " + MAX_PRECOMPUTE + ", not " + precompute);
        }
        Engine engine = Engine.open();
        return new Loaded(engine, EthereumKzg.of(engine, setup));
    }

    private static <T> T translating(String place, Supplier<T> work) {
        try {
            return work.get();
        } catch (InvalidInputException | DeviceException e) {
            CKZGException.CKZGError kind = e instanceof DeviceException
                    ? CKZGException.CKZGError.C_KZG_ERROR
                    : CKZGException.CKZGError.C_KZG_BADARGS;
            throw (CKZGException) new CKZGException(kind.errorCode, "There was an error " + place + ".").initCause(e);
        }
    }

    private static <T> T holding(Lock held, Supplier<T> work) {
        held.lock();
        try {
            return work.get();
        } finally {
            held.unlock();
        }
    }
}
