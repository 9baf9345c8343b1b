package io.fieldforge.internal.backend.gpu;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fieldforge.DeviceException;
import io.fieldforge.internal.driver.DeviceInfo;
import io.fieldforge.spi.DiskCache;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** What is known of a device under one driver and compiler: nothing, that it passed a check, or how it failed one. */
final class FaultRecord {
    /** For a cache that cannot be written. */
    private static final Map<Path, String> FAILURES = new ConcurrentHashMap<>();

    private final DiskCache cache;
    private final List<String> key;

    FaultRecord(DeviceInfo device, Compiler compiler) {
        cache = compiler.cache();
        key = List.of(
                "reputation v1",
                device.name(),
                device.driver(),
                compiler.limbWidth().name(),
                String.join("\n", compiler.options()));
    }

    /** Throws if the device has ever failed. One that is new must first pass {@code check}. */
    void requireGood(Runnable check) {
        Optional<String> failure = Optional.ofNullable(FAILURES.get(cache.file(key)))
                .or(() -> cache.find(key).map(text -> new String(text, UTF_8)));
        if (failure.isEmpty()) {
            check.run();
            cache.put(key, new byte[0]);
        } else if (!failure.get().isEmpty()) {
            throw new DeviceException(failure.get() + " (to try it again, delete " + cache.file(key) + ")");
        }
    }

    void noteFailure(String reason) {
        FAILURES.put(cache.file(key), reason);
        cache.put(key, reason.getBytes(UTF_8));
    }
}
