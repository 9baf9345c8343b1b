package io.fieldforge.backend;

import java.util.Map;

public final class Tune {
    public static final ThreadLocal<Map<String, Integer>> VALUES = ThreadLocal.withInitial(Map::of);

    private Tune() {}

    public static int get(String name, int otherwise) {
        return VALUES.get().getOrDefault(name, otherwise);
    }
}
