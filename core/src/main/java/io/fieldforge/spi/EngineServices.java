package io.fieldforge.spi;

import io.fieldforge.DeviceException;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What an engine offers the library's own modules, and not its users.
 *
 * @param mayFallBack whether "auto" chose a device other than the CPU, so that the CPU may answer in its place
 * @param forgetKernels makes an idle engine load or compile each kernel anew, for the timing of first calls
 */
public record EngineServices(DeviceTraits traits, boolean mayFallBack, DiskCache cache, Runnable forgetKernels) {
    /** The engine's superclass, which keeps these out of its public members. */
    public abstract static class Owner {
        private final EngineServices services;

        protected Owner(EngineServices services) {
            this.services = services;
        }
    }

    /** The superclass of bases, for a table that is worth keeping on disk. */
    public abstract static class Tabulated<B> {
        protected abstract B tabulated(long budgetBytes, long termsPerMsm, @Nullable DiskCache cache);
    }

    /** Runs work on a device. If that fails, and the device was not the caller's own choice, this logs why and lets Java answer. */
    public static <T> T withFallback(boolean mayFallBack, Object device, Supplier<T> onDevice, Supplier<T> inJava) {
        try {
            return onDevice.get();
        } catch (DeviceException e) {
            if (!mayFallBack) {
                throw e;
            }
            System.getLogger("io.fieldforge")
                    .log(System.Logger.Level.WARNING, "Answering in Java, as {0} failed: {1}", device, e.getMessage());
            return inJava.get();
        }
    }

    public static EngineServices of(Owner engine) {
        return engine.services;
    }

    /** Returns what {@code build} gave for this key before, or runs it and keeps the result. The key names all that it depends on. */
    public byte[] cached(String key, Supplier<byte[]> build) {
        // Entries under "data" may hold bytes that HotSpot lost before their checksum was taken: see Memory.
        return cache.get(List.of("data v2", key), build);
    }

    /** Precomputes fixed bases. A GPU computes the table faster than it could be read, and any other device keeps it in the cache. */
    public <B> B precomputedAndCached(Tabulated<B> bases, long budgetBytes, long termsPerMsm) {
        return bases.tabulated(budgetBytes, termsPerMsm, traits.needsLargeBatches() ? null : cache);
    }
}
