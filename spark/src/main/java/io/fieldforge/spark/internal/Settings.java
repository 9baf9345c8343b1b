package io.fieldforge.spark.internal;

import java.util.OptionalLong;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkEnv;

/** The module's entries of Spark's configuration, on the driver or on an executor. */
public final class Settings {
    public static final String DEVICE = "spark.fieldforge.device";
    public static final String MEMORY_BUDGET = "spark.fieldforge.memoryBudget";

    private Settings() {}

    static String device() {
        return SparkEnv.get().conf().get(DEVICE, "cpu");
    }

    static OptionalLong memoryBudget() {
        SparkConf conf = SparkEnv.get().conf();
        return conf.contains(MEMORY_BUDGET)
                ? OptionalLong.of(conf.getSizeAsBytes(MEMORY_BUDGET))
                : OptionalLong.empty();
    }

    /** How many items of that size one task works on. */
    static int blockItems(int itemBytes) {
        long bytes = SparkEnv.get().conf().getSizeAsBytes("spark.fieldforge.blockSize", "32m");
        return Math.clamp(bytes / itemBytes, 1, (1 << 30) / itemBytes);
    }

    static long residentBytes() {
        return SparkEnv.get().conf().getSizeAsBytes("spark.fieldforge.residentSize", "2g");
    }
}
