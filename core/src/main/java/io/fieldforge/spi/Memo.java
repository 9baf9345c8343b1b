package io.fieldforge.spi;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/** Remembers a function's recent results. Unlike {@code computeIfAbsent}, finding one takes no lock, so inner loops on many threads may ask. */
public final class Memo<K, V> {
    private final Map<K, V> known = new ConcurrentHashMap<>();
    private final int capacity;
    private final Function<K, V> function;

    /** Once it holds more results than its capacity, it forgets them all. */
    public Memo(int capacity, Function<K, V> function) {
        this.capacity = capacity;
        this.function = function;
    }

    /** Remembers every result. */
    public Memo(Function<K, V> function) {
        this(Integer.MAX_VALUE, function);
    }

    public V get(K key) {
        V value = known.get(key);
        if (value != null) {
            return value;
        }
        if (known.size() > capacity) {
            known.clear();
        }
        return known.computeIfAbsent(key, function);
    }
}
