package io.fieldforge.internal.backend.gpu;

import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.function.Function;

/** Makes each value once: one thread does it while those that need the same key wait. A failure is not remembered. */
final class Once<K, V> {
    private final Map<K, CompletableFuture<V>> values = new ConcurrentHashMap<>();

    boolean has(K key) {
        return values.containsKey(key);
    }

    boolean isDone(K key) {
        CompletableFuture<V> value = values.get(key);
        return value != null && value.isDone();
    }

    void clear() {
        values.clear();
    }

    V get(K key, Function<K, V> make) {
        CompletableFuture<V> known = values.get(key);
        if (known != null && known.state() == Future.State.SUCCESS) {
            return known.resultNow();
        }
        CompletableFuture<V> mine = new CompletableFuture<>();
        CompletableFuture<V> theirs = values.putIfAbsent(key, mine);
        if (theirs != null) {
            try {
                return theirs.join();
            } catch (CompletionException _) {
                return get(key, make);
            }
        }
        try {
            mine.complete(make.apply(key));
            return mine.join();
        } catch (RuntimeException | Error e) {
            values.remove(key);
            mine.completeExceptionally(e);
            throw e;
        }
    }
}
